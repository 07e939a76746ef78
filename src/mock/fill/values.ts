import { entriesOf, isObject, type Json, type JsonObject, type MutableObject, own, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Context } from '../../engine/context.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import type { Assignment } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { type Field, isServerOwned, type Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../../schema/accepts.js'
import { allowsNull, flatten } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import { HOST } from '../../schema/samples/hosts.js'
import { USUALLY_NULL } from '../../schema/samples/maker.js'
import { endingIn, ID, snakeCase } from '../../schema/samples/setting.js'
import { valueSchema } from '../../schema/shape-schema.js'
import { endpointsOf } from '../resource-names.js'
import { isKey } from './links.js'

/** How often an optional field has a value. The first record of each list has them all. */
const PRESENT = 0.85

const STATE = endingIn('status state phase stage')

/** The `Sets` of the resource's `create` endpoint that give what no client chooses. */
export const setsOnCreate = (contract: Contract, resource: Resource): readonly Assignment[] =>
  (ifStated(endpointsOf(contract, resource, 'create')[0]?.sets) ?? []).filter(({ field, value }) => {
    const set = resource.fields.get(field) as Field
    return !needsRequest(set, value.text) && (isServerOwned(set) || /\bcaller\b/.test(value.text))
  })

/** Whether an expression needs a real request: it reads the input, or takes the caller for a record. */
const needsRequest = ({ schema }: Field, text: string): boolean =>
  /\b(?:input|params)\b/.test(text) || (schema.reference !== undefined && /\bcaller\b/.test(text))

/** Whether a field's value is to be generated, and not left to the engine. */
function isGenerated(field: Field): boolean {
  const { rules, serverSets, required, schema } = field
  if (rules.has('derived') || rules.has('tenant') || rules.has('owner')) return false
  if (serverSets !== undefined) return needsRequest(field, ifStated(serverSets)?.text ?? 'input')
  const { enum: values, type, faker } = flatten(schema)
  if (rules.has('state') || faker) return true
  if (rules.has('read-only')) return required && field.default === undefined
  // A number that the client may choose is counted, as the engine does when none is sent.
  if (isKey(field) && type === 'integer' && ID.test(snakeCase(field.name)) && !schema.reference) return false
  return typeof field.default !== 'string' || field.default === '' || values !== undefined
}

/** The schema of the members to generate for a record. */
export const schemaToFill: (contract: Contract) => (resource: Resource) => Schema = memo((contract: Contract) =>
  memo((resource: Resource): Schema => {
    const set = setsOnCreate(contract, resource).map(({ field }) => field)
    const fields = [...resource.fields.values()].filter((field) => isGenerated(field) && !set.includes(field.name))
    const asSent = ({ schema }: Field): Schema =>
      shapeOf(contract, schema.items ?? schema)
        ? valueSchema(contract, schema, { use: 'whole', version: undefined, closed: false })
        : schema
    const schema: Schema = {
      type: 'object',
      properties: new Map(fields.map((field) => [field.name, asSent(field)])),
      required: fields.filter((field) => field.required || isKey(field)).map(({ name }) => name),
      examples: flatten(resource.schema).examples,
    }
    return { ref: { name: resource.name, schema } }
  }),
)

/** Generates the values of the record with this number in its list. Its links are made afterwards. */
export function valuesFor(context: Context, resource: Resource, number: number, isSparse: boolean): JsonObject {
  const { contract, engine, now } = context
  const { random } = engine
  // Where the engine makes up what is missing, it judges values as a reply shows them.
  const direction = resource.policies.missingValues === 'made up' ? 'reply' : undefined
  const making = { random, now, direction, optional: true, varied: true } as const
  const made = generate(schemaToFill(contract)(resource), making)
  const values: MutableObject = {}
  for (const [name, value] of isObject(made) ? entriesOf(made) : []) {
    const field = resource.fields.get(name) as Field
    const isAbsent =
      USUALLY_NULL.test(snakeCase(name)) || (number > 0 && random.fraction() > (isSparse ? 0.3 : PRESENT))
    const states = statesOf(field)
    if (states.length > 0) setOwn(values, name, states[number % states.length] as Json)
    else if (field.rules.has('webhook url')) setOwn(values, name, `https://${HOST}/hooks/${random.text(8)}`)
    else if (field.rules.has('webhook secret')) setOwn(values, name, `whsec_${random.bytes(24).toString('base64')}`)
    else if (field.required || isKey(field) || flatten(field.schema).faker || !isAbsent) setOwn(values, name, value)
  }
  for (const field of resource.fields.values())
    if (!field.rules.has('state')) stampStates(context, resource, field, values)
  return values
}

/** The states that a field lists, for the records to take in turn. */
function statesOf({ name, schema, rules }: Field): readonly Json[] {
  const values = rules.has('state') || STATE.test(snakeCase(name)) ? flatten(schema).enum : undefined
  return values?.filter((value) => value !== null && value !== '') ?? []
}

/** Gives a time such as `cancelled_at` to the records that are in that state, and to none that has yet to reach it. */
function stampStates({ engine, now }: Context, resource: Resource, state: Field, values: MutableObject): void {
  const states = statesOf(state).map((value) => snakeCase(String(value)))
  const present = states.indexOf(snakeCase(String(own(values, state.name))))
  for (const { name, schema, required, serverSets } of present === -1 ? [] : resource.fields.values()) {
    const index = states.indexOf(
      snakeCase(name)
        .replace(/_(?:at|on|date|time)$/, '_')
        .slice(0, -1),
    )
    if (index === -1 || serverSets !== undefined) continue
    if (index === present) {
      const time = generate(schema, { random: engine.random, now, name })
      if (accepts(schema, time)) setOwn(values, name, time)
    } else if (index > present && !required) delete values[name]
    else if (index > present && allowsNull(schema)) setOwn(values, name, null)
  }
}

/** The values with a number on each text key that is taken, since a name or an example is soon repeated. */
export function withFreeKeys(keys: readonly Field[], values: JsonObject, taken: ReadonlySet<string>): JsonObject {
  const freed = keys.flatMap(({ name, schema }) => {
    const value = own(values, name)
    if (typeof value !== 'string' || !taken.has(`${name} ${value}`)) return []
    const [, stem = '', rest = ''] = /^([^@]*)(.*)$/s.exec(value) ?? []
    const number = taken.size + 1
    const letters = [...number.toString(26)]
      .map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26)))
      .join('')
    const free = [`-${number}`, number, letters]
      .map((ending) => stem + ending + rest)
      .find((one) => accepts(schema, one))
    return free === undefined ? [] : [[name, free]]
  })
  return { ...values, ...Object.fromEntries(freed) }
}
