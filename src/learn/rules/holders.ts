import { groupBy } from '../../base/group-by.js'
import { own } from '../../base/json.js'
import type { Entry } from '../../har/entry.js'
import { entriesIn, fieldRule, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { isAlive, type Resource, type Tracked } from '../history/model.js'
import { sightingsOf } from '../history/references.js'
import type { Observation } from '../traffic/observation.js'
import { distinct, isKey } from '../traffic/values.js'
import { membersOf, writesOf } from './members.js'

/** The fields that say whose a record is: each caller sees records with one value there, and some callers another. */
export class Holders {
  readonly #fields = new Map<Resource, string>()
  /** By caller. */
  readonly #tenants = new Map<string | undefined, string>()

  constructor(private readonly evidence: Evidence) {
    const { history } = evidence
    for (const resource of history.resources) {
      const name = membersOf(resource).find((one) => this.#parts(resource, one))
      if (name === undefined) continue
      this.#fields.set(resource, name)
      for (const [caller, [value]] of this.#valuesBy(resource, name)) this.#tenants.set(caller, String(value))
    }
    // A resource that only one tenant used has its tenant in a field of the same name.
    for (const resource of history.resources) {
      const name = [...this.#fields.values()].find((one) => membersOf(resource).includes(one))
      const agrees =
        name !== undefined &&
        [...this.#valuesBy(resource, name)].every(
          ([caller, values]) => values.length === 1 && (this.#tenants.get(caller) ?? values[0]) === values[0],
        )
      if (!agrees) continue
      this.#fields.set(resource, name)
      for (const [caller, [value]] of this.#valuesBy(resource, name)) this.#tenants.set(caller, String(value))
    }
  }

  #valuesBy(resource: Resource, name: string): Map<string | undefined, string[]> {
    const shown = sightingsOf(resource).filter(({ value }) => Object.hasOwn(value, name))
    const groups = groupBy(shown, ({ seen }) => this.evidence.callers.of(seen.entry))
    return new Map(
      [...groups].map(([caller, group]) => [
        caller,
        distinct(group.map(({ value }) => (isKey(own(value, name)) ? String(own(value, name)) : ''))),
      ]),
    )
  }

  /** Whether a member parts the callers, and the service keeps one's records from another. */
  #parts(resource: Resource, name: string): boolean {
    const values = [...this.#valuesBy(resource, name)]
    const isOneEach = values.every(([caller, seen]) => caller !== undefined && seen.length === 1 && seen[0] !== '')
    if (!isOneEach || distinct(values.map(([, [value]]) => value)).length < 2 || name === resource.id) return false
    const isShared = values.some(
      ([caller]) =>
        resource.records.filter(({ sightings }) =>
          sightings.some(({ seen }) => this.evidence.callers.of(seen.entry) === caller),
        ).length > 1,
    )
    const isKept = [...this.evidence.history.subjects].some(([seen, { use, record, listed }]) => {
      const isOthers = (one: Tracked): boolean =>
        isAlive(one, seen.index) && this.evidence.callers.of(one.first.entry) !== this.evidence.callers.of(seen.entry)
      return (
        use.resource === resource &&
        (record
          ? seen.entry.status >= 403 && isOthers(record)
          : use.action === 'list' && resource.records.some((one) => isOthers(one) && !listed.includes(one)))
      )
    })
    return (
      isShared &&
      isKept &&
      !writesOf(resource).some(({ sent, record }) =>
        record.sightings.some(({ value }) => own(sent, name) === own(value, name)),
      )
    )
  }

  fieldOf(resource: Resource): string | undefined {
    return this.#fields.get(resource)
  }

  /** The tenant of the caller that made a request. */
  tenantOf(entry: Entry): string | undefined {
    return this.#tenants.get(this.evidence.callers.of(entry))
  }

  sees(record: Tracked, { entry }: Observation): boolean {
    return !this.#fields.has(record.resource) || this.tenantOf(record.first.entry) === this.tenantOf(entry)
  }

  rules(): Rule[] {
    return [...this.#fields].map(([resource, name]) => ({
      ...fieldRule(resource.name, name, { required: true, rules: ['tenant'] }),
      says: 'It follows the credential, and each caller saw only records with its own value.',
      entries: entriesIn(sightingsOf(resource)),
      onlyDescribes: true,
    }))
  }
}
