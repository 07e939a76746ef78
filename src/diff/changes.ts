import { remember } from '../base/memo.js'
import { type Position, showPosition } from '../base/position.js'
import { PARTS, type PartName } from '../model/parts.js'
import { type Code, isBreaking } from './catalogue.js'
import { listed } from './wording.js'

export interface Change {
  readonly code: Code
  readonly part: PartName
  readonly breaking: boolean
  readonly message: string
  /** Those that show the change, where it is not one to the whole contract or to a named shape. */
  readonly endpoints: readonly string[]
  /** Where it is written; on the side that lacks it, whatever would hold it. */
  readonly old?: Position
  readonly new?: Position
}

/** Where a difference was seen. */
export interface Site {
  readonly part: PartName
  readonly old?: Position
  readonly new?: Position
  readonly endpoint?: string
}

export interface Sighting extends Site {
  /** Sightings at the same positions with the same topic are one change. The text, if there is none. */
  readonly topic?: string
  /** What shows it, such as `requests`. */
  readonly within?: string
}

interface Gathered {
  code: Code
  text: string
  readonly first: Sighting
  readonly endpoints: Set<string | undefined>
  readonly within: Set<string>
}

/** Gathers differences, so that what was written once is listed once, however many endpoints show it. */
export class Changes {
  readonly #gathered = new Map<string, Gathered>()

  /** `text` is a sentence without its full stop. It starts in lower case, since something may come before it. */
  add(code: Code, sighting: Sighting, text: string): void {
    const places = [sighting.old, sighting.new].map((at) => at && showPosition(at))
    const key = JSON.stringify([sighting.topic ?? text, ...places])
    const change = remember(
      this.#gathered,
      key,
      () => ({ code, text, first: sighting, endpoints: new Set(), within: new Set() }) as Gathered,
    )
    if (isBreaking(code) && !isBreaking(change.code)) Object.assign(change, { code, text })
    change.endpoints.add(sighting.endpoint)
    if (sighting.within !== undefined) change.within.add(sighting.within)
  }

  /** By part, and within a part the breaking ones first. */
  list(): Change[] {
    const rank = ({ part, breaking }: Change): number =>
      2 * PARTS.findIndex(({ name }) => name === part) - Number(breaking)
    return [...this.#gathered.values()].map(worded).sort((a, b) => rank(a) - rank(b))
  }
}

function worded({ code, text, first, endpoints: seen, within }: Gathered): Change {
  const endpoints = seen.has(undefined) ? [] : ([...seen] as string[])
  const sentence = within.size > 0 ? `in ${listed([...within])}, ${text}.` : `${text}.`
  const named = endpoints.length > 2 ? `${endpoints[0]} and ${endpoints.length - 1} more` : listed(endpoints)
  const message = named ? `${named}: ${sentence}` : sentence.replace(/^./, (letter) => letter.toUpperCase())
  return { code, part: first.part, breaking: isBreaking(code), message, endpoints, old: first.old, new: first.new }
}
