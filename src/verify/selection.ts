import { Failure } from '../base/failure.js'
import { suggest } from '../base/nearest.js'
import type { Contract } from '../model/contract.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { PARTS, type PartName } from '../model/parts.js'
import { CHECKS } from './catalogue.js'
import { resourceOf } from './exchange/schemas.js'
import type { VerifyOptions } from './options.js'
import type { Planned } from './plan.js'
import type { CheckResult } from './report.js'
import { endpointsNamed } from './setup/endpoints.js'

/** The parts and endpoints that the user asked for. */
export class Selection {
  readonly #parts: readonly PartName[] | undefined
  readonly #endpoints: readonly Endpoint[] | undefined

  constructor(contract: Contract, { parts = [], endpoints = [] }: VerifyOptions) {
    const partNames = PARTS.map(({ name }) => name)
    const unknown = parts.find((part) => !partNames.includes(part))
    if (unknown !== undefined) throw new Failure(`There is no part "${unknown}".`, suggest(unknown, partNames))
    this.#parts = parts.length > 0 ? parts : undefined
    const named = endpointsNamed(contract, endpoints)
    this.#endpoints = named.length > 0 ? named : undefined
  }

  hasEndpoint(name: string): boolean {
    return this.#endpoints?.some((endpoint) => nameOf(endpoint) === name) ?? true
  }

  /** Whether a probe is selected. The probes of every part meet refusals, so selecting part 7 selects them all. */
  runs({ claim, endpoint, resources = [], contract }: Planned): boolean {
    const { part } = CHECKS[claim.check]
    if (this.#parts && !this.#parts.includes(part) && !this.#parts.includes('errors')) return false
    if (endpoint || !this.#endpoints) return !endpoint || this.hasEndpoint(nameOf(endpoint))
    return (
      resources !== 'all' &&
      part !== 'events' &&
      this.#endpoints.some((chosen) => resources.includes(resourceOf(contract, chosen)?.name ?? ''))
    )
  }

  shows({ part, subject, endpoints }: CheckResult): boolean {
    return (
      (this.#parts?.includes(part) ?? true) &&
      (!this.#endpoints || [subject, ...endpoints].some((name) => this.hasEndpoint(name)))
    )
  }
}
