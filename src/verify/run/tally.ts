import { placeOf, showPosition } from '../../base/position.js'
import type { Contract } from '../../model/contract.js'
import { isSettled, PARTS } from '../../model/parts.js'
import { CHECKS, type CheckEntry } from '../catalogue.js'
import type { Claim, Verdict } from '../exchange/verdict.js'
import type { VerifyOptions } from '../options.js'
import { type CheckResult, isFinding } from '../report.js'
import type { Secrets } from '../safety/secrets.js'

/** Where a verdict was reached, and how to reproduce it. */
export interface Evidence {
  readonly endpoint?: string
  /** Whether the verdict is about behaviour that was inferred, not stated. */
  readonly isProposal?: boolean
  readonly habit?: string
  readonly reproduce: () => string[]
}

const keyOf = ({ check, subject }: Claim): string => `${check} ${subject}`

const causeOf = ({ check, subject, at }: Claim): string => `${check} ${at ? showPosition(at) : subject}`

/** Gathers verdicts into one result for each claim. A departure outweighs any number of passes, and a pass a skip. */
export class Tally {
  readonly #results = new Map<string, CheckResult>()
  /** The finding for each cause: one check at one cell. */
  readonly #causes = new Map<string, string>()

  constructor(
    private readonly options: VerifyOptions,
    private readonly secrets: Secrets,
    private readonly isWanted: (result: CheckResult) => boolean,
  ) {}

  hasFinding(claim: Claim): boolean {
    const result = this.#results.get(keyOf(claim))
    return result !== undefined && isFinding(result)
  }

  /** Whether a finding has been made for the same cause. */
  hasCause(claim: Claim): boolean {
    return this.hasFinding(claim) || this.#causes.has(causeOf(claim))
  }

  record(verdict: Verdict, { endpoint, isProposal, habit, reproduce }: Evidence): void {
    const claim = isProposal ? { ...verdict, subject: `${verdict.subject} (inferred)` } : verdict
    const { departure, check } = verdict
    const cause = departure ? causeOf(verdict) : ''
    const key = (departure && this.#causes.get(cause)) ?? keyOf(claim)
    const known = this.#results.get(key)
    const isSame = known !== undefined && known.outcome !== 'skipped' && isFinding(known) === (departure !== undefined)
    if (isSame && endpoint !== undefined && !known.endpoints.includes(endpoint))
      this.#results.set(key, { ...known, endpoints: [...known.endpoints, endpoint] })
    if (departure && key !== keyOf(claim) && !this.hasFinding(claim)) this.#results.delete(keyOf(claim))
    if (isSame || (known && isFinding(known))) return
    const result = { ...resultFor(claim), endpoints: endpoint === undefined ? [] : [endpoint] }
    if (!departure) {
      this.#results.set(key, result)
      return
    }
    const isWarning = (isProposal || (CHECKS[check] as CheckEntry).convention) && !this.options.strict
    const finding = {
      ...result,
      ...departure,
      outcome: isWarning ? 'warned' : 'failed',
      habit,
      reproduce: reproduce(),
    } as const
    this.#results.set(key, finding)
    this.#causes.set(cause, key)
    if (this.isWanted(finding)) this.options.onEvent?.({ kind: 'finding', check: this.#masked(finding) })
  }

  skip(claim: Claim, reason: string, endpoint?: string): void {
    if (this.#results.has(keyOf(claim))) return
    const endpoints = endpoint === undefined ? [] : [endpoint]
    this.#results.set(keyOf(claim), { ...resultFor(claim), outcome: 'skipped', message: reason, endpoints })
  }

  /** Masks the secrets in a result. It is done last, since a secret may come to be known after a finding quotes it. */
  #masked(result: CheckResult): CheckResult {
    if (result.outcome === 'passed' || result.outcome === 'open') return result
    const mask = (text: string): string => this.secrets.mask(text)
    const [expected, actual] = [result.expected, result.actual].map((text) => (text === undefined ? text : mask(text)))
    const message = actual === undefined ? mask(result.message) : `Expected ${expected}, but got ${actual}`
    return {
      ...result,
      subject: mask(result.subject),
      message,
      expected,
      actual,
      reproduce: result.reproduce.map(mask),
    }
  }

  /** The selected results, sorted by part and then in the catalogue's order. */
  results(contract: Contract): CheckResult[] {
    const names = [...Object.keys(CHECKS), 'open']
    const partOf = ({ part }: CheckResult): number => PARTS.findIndex(({ name }) => name === part)
    return [...this.#results.values(), ...openResults(contract)]
      .filter(this.isWanted)
      .map((result) => this.#masked(result))
      .sort(
        (a, b) =>
          partOf(a) - partOf(b) ||
          names.indexOf(a.name) - names.indexOf(b.name) ||
          a.subject.localeCompare(b.subject, 'en'),
      )
  }
}

function resultFor({ check, subject, at }: Claim): CheckResult {
  const { part, about } = CHECKS[check]
  return {
    part,
    name: check,
    subject,
    outcome: 'passed',
    message: about,
    at: at && placeOf(at),
    endpoints: [],
    reproduce: [],
  }
}

function openResults({ parts }: Contract): CheckResult[] {
  return PARTS.flatMap(({ name: part, title }) => {
    const { open, at } = parts[part]
    const points =
      open.length > 0 || isSettled(parts[part])
        ? open
        : [{ message: 'The contract does not say, so nothing is checked.', at }]
    return points.map(({ message, at }) => ({
      part,
      name: 'open',
      subject: title,
      outcome: 'open',
      message,
      at: at && placeOf(at),
      endpoints: [],
      reproduce: [],
    }))
  })
}
