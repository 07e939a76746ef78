import { createHash, randomFillSync } from 'node:crypto'

const POOL_WORDS = 4096
const LEAST_LEFT = 1024
const MOST_ARGUMENTS = 1000
const LETTERS_AND_DIGITS = 'abcdefghijklmnopqrstuvwxyz0123456789'

/** A source of chance: the system's, fit for secrets, or a seeded one that repeats. */
export class Random {
  private constructor(
    private readonly word: () => number,
    readonly isSeeded: boolean,
  ) {}

  static secure(): Random {
    const pool = new Uint32Array(POOL_WORDS)
    let used = POOL_WORDS
    return new Random(() => {
      if (used === POOL_WORDS) {
        randomFillSync(pool)
        used = 0
      }
      return pool[used++] as number
    }, false)
  }

  /** A source that repeats for the same seed. The generator is sfc32. */
  static seeded(seed: number | string): Random {
    const digest = createHash('sha256').update(String(seed)).digest()
    let [a, b, c, count] = [digest.readInt32LE(0), digest.readInt32LE(4), digest.readInt32LE(8), digest.readInt32LE(12)]
    return new Random(() => {
      const result = (a + b + count) | 0
      count = (count + 1) | 0
      a = b ^ (b >>> 9)
      b = (c + (c << 3)) | 0
      c = (((c << 21) | (c >>> 11)) + result) | 0
      return result >>> 0
    }, true)
  }

  /** A number from 0 up to, but not including, 1. */
  fraction(): number {
    return this.word() / 2 ** 32
  }

  /** An integer from `least` to `most`, both included. */
  integer(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1))
  }

  /** One of `choices`, which must not be empty. */
  pick<T>(choices: ArrayLike<T>): T {
    return choices[this.integer(0, choices.length - 1)] as T
  }

  /** Random text from an alphabet. One draw serves several characters, while enough of it is left to choose evenly. */
  text(length: number, alphabet: string = LETTERS_AND_DIGITS): string {
    const codes = new Array<number>(Math.max(0, Math.ceil(length)))
    for (let index = 0, rest = 0, left = 0; index < codes.length; index++) {
      if (left < alphabet.length * LEAST_LEFT) [rest, left] = [this.fraction(), 2 ** 32]
      rest *= alphabet.length
      codes[index] = alphabet.charCodeAt(rest)
      rest -= Math.floor(rest)
      left /= alphabet.length
    }
    return codes.length <= MOST_ARGUMENTS
      ? String.fromCharCode(...codes)
      : codes.map((code) => String.fromCharCode(code)).join('')
  }

  bytes(count: number): Buffer {
    return Buffer.from(Array.from({ length: count }, () => this.word() & 255))
  }

  uuid(): string {
    const hex = (length: number): string => this.text(length, '0123456789abcdef')
    return `${hex(8)}-${hex(4)}-4${hex(3)}-${this.pick('89ab')}${hex(3)}-${hex(12)}`
  }
}
