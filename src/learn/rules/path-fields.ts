import { own } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { nounWords } from '../../base/words.js'
import { parameterCount } from '../history/families.js'
import { knownAt } from '../history/knowledge.js'
import {
  type Address,
  isCreated,
  lineOf,
  type Reference,
  type Resource,
  type Tracked,
  type Use,
  usesOf,
} from '../history/model.js'
import { literalsOf } from '../history/places.js'
import { along, chainTo, parentReferenceOf, sightingsOf } from '../history/references.js'
import type { History } from '../history/track.js'
import { PARAMETER } from '../traffic/observation.js'
import { distinct } from '../traffic/values.js'

/** A field that a path gives its record, and that is neither its key nor a reference. */
export interface ScopeField {
  readonly name: string
  /** The start of the paths, up to the parameter. */
  readonly prefix: string
  readonly index: number
  readonly isShown: boolean
}

/** Works out which field each path parameter selects by: the record's own, or one of a record that it refers to. */
export class PathFields {
  readonly #scopes = new Map<Resource, Map<string, ScopeField>>()
  readonly #byUse = new Map<Use, readonly string[]>()

  constructor(private readonly history: History) {
    for (const use of history.resources.flatMap(({ uses }) => uses)) {
      const { route, resource, own: address, outer } = use
      const fields = Array.from({ length: parameterCount(route.pattern) }, (_, index) =>
        address &&
        (index >= address.length ||
          (index === address.length - 1 && address.alias !== undefined && use.action !== 'put'))
          ? undefined
          : this.#steps(resource, route.pattern, index, address, outer),
      )
      this.#byUse.set(
        use,
        fields.map((steps) => steps?.join('.') ?? ''),
      )
    }
  }

  /** The field for each parameter, with dots for the steps through references. Empty text is none. */
  of(use: Use): readonly string[] {
    return this.#byUse.get(use) ?? []
  }

  scopesOf(resource: Resource): ScopeField[] {
    return [...(this.#scopes.get(resource)?.values() ?? [])]
  }

  #steps(
    resource: Resource,
    pattern: string,
    index: number,
    address: Address | undefined,
    outer: Address | undefined,
  ): string[] | undefined {
    if (address?.key !== undefined && index === address.length - 1) return [this.#keyAt(address, address.key, pattern)]
    const chain = outer && index < outer.length ? chainTo(resource, outer.resource) : undefined
    const further = outer && chain && this.#steps(outer.resource, pattern, index, outer, outer.outer)
    if (chain && further) return through(chain, further)
    const prefix = pattern.split(PARAMETER, index + 1).join(PARAMETER) + PARAMETER
    return this.#byValues(resource, prefix, index) ?? this.#scope(resource, prefix, index)
  }

  /** Of the two members that an address takes, the one that this pattern's paths held. */
  #keyAt({ resource, alias, length }: Address, key: string, pattern: string): string {
    const [met] = alias === undefined ? [] : this.#metAt(resource, pattern, length - 1)
    return alias !== undefined && met && String(knownAt(met.record, alias, met.at)) === met.text ? alias : key
  }

  /** The records that were met at paths which start so, each with the parameter's value. */
  #metAt(
    resource: Resource,
    prefix: string,
    index: number,
  ): { record: Tracked; text: string | undefined; at: number }[] {
    return [...this.history.subjects].flatMap(([seen, { record, outer, listed }]) =>
      seen.route.pattern.startsWith(prefix)
        ? [...lineOf(record), ...lineOf(outer), ...listed]
            .filter((one) => one.resource === resource)
            .map((one) => ({ record: one, text: seen.values[index], at: seen.index }))
        : [],
    )
  }

  /** The key of a parent that the parameter always held, as `{owner}` in `/repos/{owner}/{repo}` holds an organisation's. */
  #byValues(resource: Resource, prefix: string, index: number): string[] | undefined {
    const met = this.#metAt(resource, prefix, index).slice(0, 200)
    for (let chain = parentsFrom(resource, []); chain; chain = parentsFrom(resource, chain)) {
      const steps = chain
      const key = this.history.keysOf((steps.at(-1) as Reference).target).find((name) =>
        met.every(({ record, text, at }) => {
          const parent = along(this.history, record, steps, at)
          return parent && String(knownAt(parent, name, at)) === text
        }),
      )
      if (key !== undefined && met.length > 0) return through(chain, [key])
    }
    return undefined
  }

  #scope(resource: Resource, prefix: string, index: number): string[] | undefined {
    const met = this.#metAt(resource, prefix, index).slice(0, 200)
    const members = distinct(sightingsOf(resource).flatMap(({ value }) => Object.keys(value)))
    const holds = (name: string): boolean =>
      met.length > 0 &&
      met.every(({ record, text }) =>
        record.sightings.every(({ value }) => !Object.hasOwn(value, name) || String(own(value, name)) === text),
      )
    const shown = members.find(
      (name) =>
        !this.history.keysOf(resource).includes(name) &&
        holds(name) &&
        met.some(({ record }) => record.sightings.some(({ value }) => Object.hasOwn(value, name))),
    )
    const isGiven =
      !isCreated(resource) || usesOf(resource, 'create', 'put').some(({ route }) => route.pattern.startsWith(prefix))
    if (!isGiven) return shown === undefined ? undefined : [shown]
    const scopes = remember(this.#scopes, resource, () => new Map<string, ScopeField>())
    const hidden = ['in', ...nounWords(literalsOf(prefix).at(-1) ?? 'path')].join('_')
    const isTaken = members.includes(hidden) || [...scopes.values()].some(({ name }) => name === hidden)
    return [
      remember(scopes, prefix, () => ({
        name: shown ?? (isTaken ? `${hidden}_${index + 1}` : hidden),
        prefix,
        index,
        isShown: shown !== undefined,
      })).name,
    ]
  }
}

/** A chain of references to parents, one step longer. */
function parentsFrom(resource: Resource, chain: readonly Reference[]): Reference[] | undefined {
  const next = parentReferenceOf(chain.at(-1)?.target ?? resource)
  return next && [...chain, next]
}

/** The steps to a field of a referenced record. Its id is the reference itself. */
function through(chain: readonly Reference[], steps: readonly string[]): string[] {
  const isId = steps.length === 1 && steps[0] === chain.at(-1)?.target.id
  return [...chain.map(({ field }) => field), ...(isId ? [] : steps)]
}
