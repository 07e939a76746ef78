import { remember } from '../base/memo.js'

/** Something that the form written cannot hold, and each place that has it. */
export interface Loss {
  readonly what: string
  readonly places: readonly string[]
}

export interface Exported {
  readonly text: string
  readonly losses: readonly Loss[]
}

export class Losses {
  readonly #places = new Map<string, Set<string>>()

  note(what: string, place: string): void {
    remember(this.#places, what, () => new Set()).add(place)
  }

  list(): Loss[] {
    return [...this.#places].map(([what, places]) => ({ what, places: [...places] }))
  }
}
