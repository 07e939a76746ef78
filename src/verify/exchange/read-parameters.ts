import { isList, type Json, type JsonObject, type MutableObject, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { valueAt } from '../../base/pointer.js'
import type { Position } from '../../base/position.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf, parameterNamesOf, takesParametersInBody } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf, type Paging, type QueryParameter } from '../../model/endpoints.js'
import { fieldOrMember } from '../../model/field-paths.js'
import { fieldInPath, writtenPathFields } from '../../model/path-lookups.js'
import type { Schema } from '../../model/schema.js'
import { TEST_MEANINGS } from '../../model/term.js'
import { flatten } from '../../schema/flatten.js'
import { validate } from '../../schema/validate.js'
import { decodeParameters } from '../../wire/parameters.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { parseQuery } from '../../wire/query.js'
import { fromText, toText, typesOf } from '../../wire/text-value.js'
import { type HttpRequest, jsonOf, splitTarget } from './message.js'
import { resourceOf } from './schemas.js'
import type { Refusal } from './verdict.js'

/** What one value of a listed query parameter must be. */
export function parameterSchema(contract: Contract, endpoint: Endpoint, parameter: QueryParameter): Schema {
  if (parameter.kind === 'value') return parameter.schema
  if (parameter.kind === 'sort') return sortSchema(parameter)
  if (parameter.kind !== 'filter') return TEXT
  const resource = resourceOf(contract, endpoint)
  const schema = (resource && fieldOrMember(resource, parameter.field)?.schema) ?? {}
  switch (TEST_MEANINGS[parameter.test].takes) {
    case 'allowed value':
    case 'allowed values':
      return schema
    case 'item':
      return typeAlone(flatten(schema).items ?? {})
    case 'bound':
      return typeAlone(schema)
    case 'text':
      return TEXT
    case 'flag':
      return BOOLEAN
  }
}

/** OpenAPI does not say how a boolean is spelt in a query, and many servers also take these. */
const FLAG = /^(?:[01tfyn]|yes|no|on|off)$/i
const BOOLEAN: Schema = { type: 'boolean' }
const TEXT: Schema = { type: 'string' }
const typeAlone = memo((schema: Schema): Schema => ({ type: flatten(schema).type }))
const sortSchema = memo(
  ({ fields }: { fields: readonly string[] }): Schema => ({
    type: 'string',
    enum: fields.flatMap((field) => [field, `-${field}`]),
  }),
)

const pagingSchemas = memo(
  ({ kind, cutDown, largestSize, firstPage = 1 }: Paging): { size: Schema; position: Schema } => ({
    size: { type: 'integer', minimum: 1, maximum: cutDown ? undefined : largestSize },
    position:
      kind === 'offset' || kind === 'page' ? { type: 'integer', minimum: kind === 'page' ? firstPage : 0 } : TEXT,
  }),
)

/** Reads a request's parameters. Returns `params`, with defaults filled in, and a refusal for each invalid one. */
export function readParameters(
  contract: Contract,
  endpoint: Endpoint,
  request: HttpRequest,
  path: ReadonlyMap<string, string>,
): { params: JsonObject; refusals: Refusal[] } {
  const params: MutableObject = {}
  const refusals: Refusal[] = []
  const { query } = splitTarget(request.target)
  const inQuery = parseQuery(query)
  const inBody = takesParametersInBody(endpoint)
    ? parametersInBody(endpoint, request, inQuery)
    : new Map<string, string[]>()
  const sent = new Map([...inQuery, ...inBody])
  const refuse = (name: string, why: string, at: Position | undefined, more?: Partial<Refusal>): void => {
    const subject = `${name} of ${nameOf(endpoint)}`
    refusals.push({
      check: 'invalid_parameter_accepted',
      subject,
      at,
      error: 'invalid',
      why,
      path: inBody.has(name) ? undefined : name,
      ...more,
    })
  }
  const read = (name: string, text: string, schema: Schema, at: Position, more?: Partial<Refusal>): Json => {
    const value = fromText(text, schema)
    const [violation] = validate(schema, value)
    if (violation) refuse(name, `${name} ${violation.message}`, at, more)
    return value
  }

  const declared = endpoint.declared?.parameters ?? []
  const { values, violations } = decodeParameters(declared, { path, query, headers: request.headers })
  for (const [{ name, in: place }, value] of values) if (place === 'query') setOwn(params, name, value)
  for (const { path: name, message } of violations) {
    // A path that selects a record is `not found` whatever its form, though OpenAPI would call it invalid.
    const parameter = declared.find((one) => one.name === name)
    const isFlag =
      parameter && typesOf(parameter.schema).has('boolean') && sent.get(name)?.every((text) => FLAG.test(text))
    refuse(name, `${name} ${message}`, parameter?.at, { optional: writtenPathFields(endpoint).has(name) || isFlag })
  }

  for (const parameter of endpoint.parameters) {
    const { name, at } = parameter
    const schema = parameterSchema(contract, endpoint, parameter)
    const texts = sent.get(name)
    // Where OpenAPI gives the parameter a schema of its own, that schema decides, and was checked above.
    const isInDeclaredBody = takesParametersInBody(endpoint) && endpoint.lead === 'declaration'
    const takesOperator = parameter.kind === 'filter' && parameter.takesOperator
    const more = { optional: takesOperator || isInDeclaredBody || declared.some((other) => other.name === name) }
    if (texts === undefined) {
      if (parameter.default !== undefined) setOwn(params, name, parameter.default)
    } else if (parameter.kind === 'filter' && parameter.test === 'one of') {
      const choices = texts
        .flatMap((text) => (inBody.has(name) ? text : text.split(',')))
        .map((text) => read(name, text, schema, at, more))
      setOwn(params, name, choices)
    } else setOwn(params, name, read(name, texts[0] ?? '', schema, at, more))
  }

  const paging = pagingOf(endpoint)
  for (const role of ['size', 'position'] as const) {
    const name = paging?.[`${role}Parameter`]
    const text = name === undefined ? undefined : sent.get(name)?.[0]
    if (!paging || name === undefined || text === undefined) continue
    const tooLarge = role === 'size' && Number(text) > (paging.largestSize ?? Number.POSITIVE_INFINITY)
    const claim = tooLarge ? ({ check: 'wrong_page_size', subject: `largest of ${nameOf(endpoint)}` } as const) : {}
    setOwn(params, name, read(name, text, pagingSchemas(paging)[role], paging.at, claim))
  }

  for (const [name, text] of path) {
    const schema =
      fieldInPath(contract, endpoint, name)?.field.schema ??
      declared.find((one) => one.in === 'path' && one.name === name)?.schema ??
      TEXT
    setOwn(params, name, fromText(tryDecodePercent(text) ?? text, schema))
  }
  return { params, refusals }
}

/** The texts of the parameters that a list is sent in its body, but for those that the query has too. */
function parametersInBody(
  endpoint: Endpoint,
  request: HttpRequest,
  inQuery: ReadonlyMap<string, unknown>,
): Map<string, string[]> {
  const body = jsonOf(request)
  const found = parameterNamesOf(endpoint).map((name): [string, string[]] => {
    const member = valueAt(body, [name]) ?? valueAt(body, name.split('.')) ?? null
    return [name, (isList(member) ? member : [member]).flatMap((value) => (value === null ? [] : toText(value)))]
  })
  return new Map(found.filter(([name, texts]) => texts.length > 0 && !inQuery.has(name)))
}
