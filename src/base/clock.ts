/** Real time, plus however far a test has moved it on. Times and durations are in milliseconds throughout. */
export class Clock {
  #ahead = 0

  now(): number {
    return Date.now() + this.#ahead
  }

  advance(duration: number): void {
    this.#ahead += duration
  }

  reset(): void {
    this.#ahead = 0
  }
}
