import { Failure } from '../../base/failure.js'
import type { Entry } from '../../har/entry.js'
import { isError } from '../../load/diagnostics/report.js'
import type { Loaded } from '../../load/loaded.js'
import { type Draft, draftOf, type Rule } from '../draft.js'
import { isRefusal } from '../traffic/observation.js'
import { count } from '../traffic/values.js'
import { isNew, placeOf } from './compare.js'
import { type Outcome, replay, type Setting } from './replay.js'

/** A rule that was not kept, and why. */
export interface Refuted {
  readonly rule: Rule
  readonly why: string
}

interface State {
  readonly rules: readonly Rule[]
  readonly outcomes: ReadonlyMap<Entry, Outcome>
}

/** Tries some rules together. It gives those that it did not keep, or the reason why they fail as a whole. */
type Attempt = (rules: readonly Rule[]) => Promise<string | Refuted[]>

/** Tries rules together, and in halves where they fail together, so that a wrong one costs no other its place. */
async function bisect(rules: readonly Rule[], attempt: Attempt): Promise<Refuted[]> {
  const [rule] = rules
  if (!rule) return []
  const result = await attempt(rules)
  if (typeof result !== 'string') return result
  if (rules.length === 1) return [{ rule, why: result }]
  const half = Math.ceil(rules.length / 2)
  return [...(await bisect(rules.slice(0, half), attempt)), ...(await bisect(rules.slice(half), attempt))]
}

const showPlace = (miss: string): string => (placeOf(miss) === '' ? '' : `, at ${placeOf(miss)}`)

/** Tries rules against the traffic, and keeps those that explain more of it and contradict none of it. */
export class Trial {
  readonly refuted: Refuted[] = []
  #state: State = { rules: [], outcomes: new Map() }

  constructor(
    private readonly load: (draft: Draft) => Promise<Loaded>,
    private readonly entries: readonly Entry[],
    private readonly setting: Setting,
  ) {}

  get rules(): readonly Rule[] {
    return this.#state.rules
  }

  get outcomes(): ReadonlyMap<Entry, Outcome> {
    return this.#state.outcomes
  }

  /** Keeps those of these rules that the contract can hold. They are the frame, which no replay could do without. */
  async frame(rules: readonly Rule[]): Promise<void> {
    await this.#settle(rules, async (some) => {
      const loaded = await this.#loaded([...this.rules, ...some])
      if (typeof loaded === 'string') return loaded
      this.#state = { ...this.#state, rules: [...this.rules, ...some] }
      return []
    })
  }

  /** Replays the traffic against the rules so far. Later rules are held to this. */
  async measure(): Promise<void> {
    const outcomes = await this.#replayed(this.rules)
    if (typeof outcomes !== 'string') this.#state = { rules: this.rules, outcomes }
  }

  /** Keeps those of these rules that the replay bears out. */
  async test(rules: readonly Rule[]): Promise<void> {
    await this.#settle(rules, (some) => this.#attempt(some))
  }

  async #attempt(rules: readonly Rule[]): Promise<string | Refuted[]> {
    const outcomes = await this.#replayed([...this.rules, ...rules])
    if (typeof outcomes === 'string') return outcomes
    const isMended = (entry: Entry): boolean =>
      this.outcomes.get(entry)?.misses.some((miss) => !outcomes.get(entry)?.misses.includes(miss)) === true
    const contradiction = this.#contradiction(outcomes, count(this.entries, isMended))
    if (contradiction) return contradiction
    const useful = rules.filter(({ entries, onlyDescribes }) => onlyDescribes || entries.some(isMended))
    if (useful.length === rules.length) this.#state = { rules: [...this.rules, ...rules], outcomes }
    const idle = rules.flatMap((rule) => (useful.includes(rule) ? [] : [{ rule, why: 'It explains nothing more.' }]))
    return idle.length === 0 ? [] : [...(await bisect(useful, (some) => this.#attempt(some))), ...idle]
  }

  /**
   * Says which exchange the twin now gets wrong. The status of a refusal, or of a reply that was wrong anyway, may
   * have been right for the wrong reason. Such a loss counts only where the mended exchanges do not outweigh it.
   */
  #contradiction(outcomes: ReadonlyMap<Entry, Outcome>, mended: number): string | undefined {
    const spoilt = [...outcomes].flatMap(([entry, { misses, reason = '' }]) => {
      const miss = misses.find((one) => isNew(one, this.outcomes.get(entry)?.misses ?? ['/']))
      const isSure =
        !isRefusal(entry) && (miss?.startsWith('/ok/body/') || this.outcomes.get(entry)?.misses.length === 0)
      return miss ? [{ isSure, why: `Entry ${entry.number} contradicts it${showPlace(miss)}. ${reason}` }] : []
    })
    return (spoilt.find(({ isSure }) => isSure) ?? (spoilt.length >= mended ? spoilt[0] : undefined))?.why
  }

  /** A rule may need another that comes after it, so those that fail get a second try. Then their substitutes get one. */
  async #settle(rules: readonly Rule[], attempt: Attempt): Promise<void> {
    let failed = await bisect(rules, attempt)
    if (failed.length < rules.length)
      failed = await bisect(
        failed.map(({ rule }) => rule),
        attempt,
      )
    this.refuted.push(...failed)
    const substitutes = failed.flatMap(({ rule }) => rule.otherwise ?? [])
    if (substitutes.length > 0) await this.#settle(substitutes, attempt)
  }

  async #loaded(rules: readonly Rule[]): Promise<Loaded | string> {
    try {
      const loaded = await this.load(draftOf(rules))
      return loaded.diagnostics.find(isError)?.message ?? loaded
    } catch (error) {
      if (error instanceof Failure) return error.message
      throw error
    }
  }

  async #replayed(rules: readonly Rule[]): Promise<State['outcomes'] | string> {
    const loaded = await this.#loaded(rules)
    return typeof loaded === 'string' ? loaded : replay(loaded.contract, this.entries, this.setting)
  }
}
