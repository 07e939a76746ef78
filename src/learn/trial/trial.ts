import { Failure } from '../../base/failure.js'
import type { Entry } from '../../har/entry.js'
import { isError } from '../../load/diagnostics/report.js'
import type { Loaded } from '../../load/loaded.js'
import { type Draft, draftOf, type Rule } from '../draft.js'
import { isNew } from './compare.js'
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
    await this.#bisect(rules, async (some) => {
      const loaded = await this.#loaded([...this.rules, ...some])
      if (typeof loaded !== 'string') this.#state = { ...this.#state, rules: [...this.rules, ...some] }
      return typeof loaded === 'string' ? loaded : undefined
    })
  }

  /** Replays the traffic against the rules so far. Later rules are held to this. */
  async measure(): Promise<void> {
    const outcomes = await this.#replayed(this.rules)
    if (typeof outcomes !== 'string') this.#state = { rules: this.rules, outcomes }
  }

  /** Tries rules together, and in halves where they fail together, so that a wrong one costs no other its place. */
  async test(rules: readonly Rule[]): Promise<void> {
    await this.#bisect(rules, async (some) => {
      const outcomes = await this.#replayed([...this.rules, ...some])
      if (typeof outcomes === 'string') return outcomes
      const spoilt = this.#spoilt(outcomes)
      if (spoilt) return spoilt
      const gains = ({ entries, onlyDescribes }: Rule): boolean =>
        onlyDescribes ||
        entries.some((entry) =>
          this.outcomes.get(entry)?.misses.some((miss) => !outcomes.get(entry)?.misses.includes(miss)),
        )
      const idle = some.filter((rule) => !gains(rule))
      if (idle.length === 0) this.#state = { rules: [...this.rules, ...some], outcomes }
      else if (some.length === 1) return 'It explains nothing more.'
      else {
        await this.test(some.filter(gains))
        for (const rule of idle) await this.#giveUp(rule, 'It explains nothing more.', (next) => this.test([next]))
      }
      return undefined
    })
  }

  #spoilt(outcomes: ReadonlyMap<Entry, Outcome>): string | undefined {
    for (const [entry, { misses, reason }] of outcomes) {
      const miss = misses.find((one) => isNew(one, this.outcomes.get(entry)?.misses ?? ['/']))
      if (miss) return `Entry ${entry.number} contradicts it, at ${miss}. ${reason ?? ''}`
    }
    return undefined
  }

  async #bisect(
    rules: readonly Rule[],
    attempt: (some: readonly Rule[]) => Promise<string | undefined>,
  ): Promise<void> {
    const [first] = rules
    const why = first && (await attempt(rules))
    if (!first || !why) return
    if (rules.length === 1) return this.#giveUp(first, why, (next) => this.#bisect([next], attempt))
    const half = Math.ceil(rules.length / 2)
    await this.#bisect(rules.slice(0, half), attempt)
    await this.#bisect(rules.slice(half), attempt)
  }

  async #giveUp(rule: Rule, why: string, tryNext: (rule: Rule) => Promise<void>): Promise<void> {
    this.refuted.push({ rule, why })
    if (rule.otherwise) await tryNext(rule.otherwise)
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
