import { type JsonObject, mapping } from '../base/json.js'
import { nounOf, plainName } from '../base/words.js'
import type { Definition, Schema } from '../model/schema.js'
import { branchesOf, flatten } from '../schema/flatten.js'
import { ANYTHING } from '../schema/members.js'
import { fieldFor, requestPlace } from './inputs.js'
import { type Suggestion, suggestion } from './proposal.js'
import type { Plan } from './resource.js'
import { definitionOf, fieldsIn, isKeyLike, itemsOf, plainProperties, propertyNamed } from './schemas.js'

const EXPANDING = /^(expand|embed|include|populate|with)$/

/** The resources that other records can name by an id, by their schemas and their nouns. */
export class Targets {
  readonly #bySchema = new Map<Definition | undefined, Plan>()
  readonly #byNoun = new Map<string, Plan>()

  constructor(plans: readonly Plan[]) {
    // Of two with one schema, the one nearest the root is meant.
    for (const plan of plans.toSorted((a, b) => b.family.home.parents.length - a.family.home.parents.length)) {
      const { record, noun, key } = plan.family.home
      if (!key || plainName(plan.id) !== 'id') continue
      this.#bySchema.set(definitionOf(record), plan)
      this.#byNoun.set(noun, plan)
    }
    this.#bySchema.delete(undefined)
  }

  shownAs(schema: Schema): Plan | undefined {
    const item = itemsOf(schema) ?? schema
    return [item, ...branchesOf(flatten(item))].map((one) => this.#bySchema.get(definitionOf(one))).find(Boolean)
  }

  named(noun: string): Plan | undefined {
    return this.#byNoun.get(noun)
  }
}

/**
 * The members of a record that show other records. One that a request gives as an id and a reply as an object is always
 * shown. The others are shown where a parameter such as `expand` names them.
 */
export function embedsFinding(plan: Plan, targets: Targets): Suggestion | undefined {
  const { home, collections } = plan.family
  const uses = collections.flatMap((collection) => collection.uses)
  const asking = new Set(
    uses.flatMap(({ operation }) =>
      operation.query.map(({ name }) => name).filter((name) => EXPANDING.test(plainName(name))),
    ),
  )
  const sentAsId = new Set(
    uses.flatMap(({ kind, operation }) => {
      const request = kind === 'create' || kind === 'change' ? requestPlace(operation, home)?.schema : undefined
      const ids = [...fieldsIn(request ?? ANYTHING)].filter(([, schema]) => isKeyLike(itemsOf(schema) ?? schema))
      return ids.map(([name]) => request && fieldFor(name, request, home))
    }),
  )
  const rows = [...fieldsIn(home.record)].flatMap(([name, schema]): [string, JsonObject][] => {
    if (asking.size === 0 && !sentAsId.has(name)) return []
    const shown = targets.shownAs(schema)
    const isId = isKeyLike(itemsOf(schema) ?? schema)
    if (shown && !isId && sentAsId.has(name)) return [[name, { resource: shown.name, always: true }]]
    if (asking.size === 0) return []
    if (shown) return [[name, { resource: shown.name, ...(isId ? {} : linkTo(shown, name, schema)) }]]
    const stem = isId ? /^(.+?)(?:_id|Id)$/.exec(name)?.[1] : undefined
    const named =
      stem !== undefined && !plainProperties(home.record).has(plainName(stem)) && targets.named(nounOf(stem))
    return named && named !== plan ? [[stem, { resource: named.name, by: name }]] : []
  })
  if (rows.length === 0) return undefined
  const parameters = mapping([...asking].map((name) => [name.replace(/\[\]$/, ''), { meaning: 'expand' }]))
  return suggestion(
    {
      resources: { [plan.name]: { embeds: Object.fromEntries(rows) } },
      endpoints: parameters && [{ appliesTo: plan.name, parameters }],
    },
    `These stand for other records: ${rows.map(([name]) => name).join(', ')}.`,
  )

  /** The field that ties the two, for a member that holds no id itself. */
  function linkTo(other: Plan, name: string, schema: Schema): JsonObject {
    const by = propertyNamed(home.record, [`${plainName(name)}id`, `${nounOf(name)}ids`])?.name
    const whose = itemsOf(schema) && propertyNamed(other.family.home.record, [`${home.noun}id`], isKeyLike)?.name
    return by !== undefined ? { by } : { whose }
  }
}
