import { remember } from '../base/memo.js'
import { type Position, showPosition } from '../base/position.js'
import { PARTS, type PartName } from '../model/parts.js'
import { type Code, isBreaking } from './catalogue.js'
import { listed } from './wording.js'

/** One difference between two contracts, as the reports list it. */
export interface Change {
  readonly code: Code
  readonly part: PartName
  readonly breaking: boolean
  readonly message: string
  /** How to make the change without the break, where there is a way. */
  readonly hint?: string
  /** The endpoints that show the change. Empty for a change to the whole contract or to a named shape. */
  readonly endpoints: readonly string[]
  /** Where the thing is written. On the side that lacks it, this is the position of what would hold it. */
  readonly old: Position
  readonly new: Position
}

/** Where a difference was seen. */
export interface Site {
  readonly part: PartName
  readonly old?: Position
  readonly new?: Position
  readonly endpoint?: string
  /**
   * The side whose position identifies the change, where the other side has only the position of what would hold it.
   */
  readonly knownBy?: 'old' | 'new' | 'neither'
}

/** The `knownBy` of something that only one side has: that side. */
export const sideWith = (before: unknown, after: unknown): Site['knownBy'] =>
  before && after ? undefined : before ? 'old' : after ? 'new' : undefined

interface Occurrence extends Site {
  /** Sightings at the same positions with the same topic are one change. The default topic is the text. */
  readonly topic?: string
  /** What shows it, such as `requests`. */
  readonly within?: string
  readonly hint?: string
}

interface Gathered {
  code: Code
  text: string
  readonly first: Occurrence
  readonly endpoints: Set<string | undefined>
  readonly within: Set<string>
}

/** Gathers differences, so that what was written once is listed once, however many endpoints show it. */
export class Changes {
  readonly #gathered = new Map<string, Gathered>()
  readonly #hints = new Map<string, string>()

  constructor(private readonly files: Readonly<Record<'old' | 'new', string>>) {}

  /**
   * Records a difference. `text` is a sentence with no full stop, starting in lower case as something may precede it.
   */
  add(code: Code, sighting: Occurrence, text: string): void {
    const { knownBy, topic = text } = sighting
    const sides = (['old', 'new'] as const).map((side) => ((knownBy ?? side) === side ? sighting[side] : undefined))
    const key = JSON.stringify([topic, ...sides.map((at) => at && showPosition(at))])
    const change = remember(
      this.#gathered,
      key,
      (): Gathered => ({ code, text, first: sighting, endpoints: new Set(), within: new Set() }),
    )
    if (isBreaking(code) && !isBreaking(change.code)) Object.assign(change, { code, text })
    change.endpoints.add(sighting.endpoint)
    if (sighting.within) change.within.add(sighting.within)
  }

  /** Attaches a hint to the removal of the field that the old contract has at this position. */
  hintAtRemoval(at: Position, hint: string): void {
    this.#hints.set(showPosition(at), hint)
  }

  #hinted(change: Change): Change {
    const hint = change.code.endsWith('-field-removed') ? this.#hints.get(showPosition(change.old)) : undefined
    return hint === undefined ? change : { ...change, hint }
  }

  /** The changes, ordered by part, and within a part the breaking ones first. */
  list(): Change[] {
    const rank = ({ part, breaking }: Change): number =>
      2 * PARTS.findIndex(({ name }) => name === part) - Number(breaking)
    return [...this.#gathered.values()]
      .map((change) => this.#hinted(worded(change, this.files)))
      .sort((a, b) => rank(a) - rank(b))
  }
}

function worded(
  { code, text, first, endpoints: seen, within }: Gathered,
  files: Record<'old' | 'new', string>,
): Change {
  const placeIn = (side: 'old' | 'new'): Position => first[side] ?? { file: files[side], line: 1, column: 1 }
  const endpoints = seen.has(undefined) ? [] : ([...seen] as string[])
  const sentence = within.size > 0 ? `in ${listed([...within])}, ${text}.` : `${text}.`
  const named = endpoints.length > 2 ? `${endpoints[0]} and ${endpoints.length - 1} more` : listed(endpoints)
  const message = named ? `${named}: ${sentence}` : sentence.replace(/^./, (letter) => letter.toUpperCase())
  return {
    code,
    part: first.part,
    breaking: isBreaking(code),
    message,
    ...(first.hint !== undefined && { hint: first.hint }),
    endpoints,
    old: placeIn('old'),
    new: placeIn('new'),
  }
}
