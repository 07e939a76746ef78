import { entriesOf, isList, isObject, type Json, own } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import type { Position } from '../../base/position.js'
import type { Contract } from '../../model/contract.js'
import type { Content, Example } from '../../model/declared.js'
import type { Endpoint } from '../../model/endpoints.js'
import { CONDITIONS, type ErrorRule, errorRuleFor, isCondition } from '../../model/errors.js'
import type { Template } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { Definition, Schema } from '../../model/schema.js'
import { COUNT, content, impliedHeader, TEXT, type WireParameter, type WireResponse } from './described.js'
import { holeIn, objectOf, templateSchema } from './template-schema.js'

type ErrorContext = Pick<Endpoint, 'errors' | 'at'>

/** One error, with whatever part 7 leaves out filled in as the service does it. */
interface Refusal {
  readonly name: string
  readonly status: number
  readonly about: string
  readonly rule?: ErrorRule
}

const FIELDS: Schema = {
  type: 'array',
  description: 'Each field or parameter that made the request invalid.',
  items: objectOf({
    path: { ...TEXT, description: 'The name of a parameter, or a JSON Pointer into the body.' },
    message: TEXT,
  }),
}

const PROBLEM: Definition = {
  name: 'Problem',
  schema: {
    ...objectOf({ type: TEXT, title: TEXT, status: { type: 'integer' }, detail: TEXT }),
    required: [],
    description: 'Problem details, as in RFC 9457.',
  },
}

/** One reply for each status that these conditions and codes have. */
export function errorReplies(contract: Contract, endpoint: ErrorContext, names: readonly string[]): WireResponse[] {
  const byStatus = new Map<number, Refusal[]>()
  for (const refusal of names.flatMap((name) => refusalFor(endpoint, name) ?? [])) {
    const others = remember(byStatus, refusal.status, () => [])
    if (!refusal.rule || !others.some(({ rule }) => rule === refusal.rule)) others.push(refusal)
  }
  return [...byStatus]
    .sort(([a], [b]) => a - b)
    .map(([status, refusals]) => {
      const at = refusals[0]?.rule?.at ?? endpoint.at
      return {
        status: String(status),
        description: refusals.map((refusal) => `${refusals.length > 1 ? '- ' : ''}${sentence(refusal)}`).join('\n'),
        headers: refusals.flatMap(({ name }) => headersFor(name, at)),
        content: contentFor(contract, endpoint, refusals, at),
        links: [],
        implied: true,
        errors: refusals.map((refusal) => codeOf(refusal) ?? refusal.name),
        at,
      }
    })
}

function refusalFor({ errors }: ErrorContext, name: string): Refusal | undefined {
  const rule = errorRuleFor(errors, name)
  const condition = rule?.condition ?? name
  const usual = isCondition(condition) ? CONDITIONS[condition] : undefined
  const status = ifStated(rule?.status) ?? usual?.status
  // `internal` and `not acceptable` are worth describing only where the contract has a row for them.
  if (status === undefined || (!rule && (name === 'internal' || name === 'not acceptable'))) return undefined
  return { name: condition, status, about: rule?.description ?? usual?.about ?? name, rule }
}

const codeOf = ({ rule }: Refusal): string | undefined => ifStated(rule?.code)

const sentence = (refusal: Refusal): string =>
  codeOf(refusal) === undefined ? refusal.about : `\`${codeOf(refusal)}\`: ${refusal.about}`

function headersFor(condition: string, at: Position): WireParameter[] {
  if (condition !== 'rate limited') return []
  return [impliedHeader('Retry-After', 'How many seconds to wait.', at, { schema: COUNT })]
}

function contentFor(
  contract: Contract,
  { errors }: ErrorContext,
  refusals: readonly Refusal[],
  at: Position,
): Content[] {
  const inJson = refusals.filter(({ rule }) => !rule?.plainBody)
  const worded = inJson.flatMap((refusal) => {
    const body = refusal.rule && (refusal.rule.body ?? ifStated(errors.body))
    return body ? [{ ref: errorDefinition(contract, body), examples: exampleOf(body, refusal) }] : []
  })
  const schemas = [...new Set(worded.map(({ ref }) => ref))].map((ref): Schema => ({ ref }))
  const contents: Content[] = []
  if (schemas[0]) {
    const schema = schemas.length > 1 ? { anyOf: schemas } : schemas[0]
    contents.push({
      ...content(errors.mediaType ?? 'application/json', schema, at),
      examples: worded.flatMap(({ examples }) => examples),
    })
  }
  if (worded.length < inJson.length && contents[0]?.mediaType !== 'application/problem+json') {
    contents.push(content('application/problem+json', { ref: PROBLEM }, at))
  }
  if (refusals.some(({ rule }) => rule?.plainBody === 'text')) contents.push(content('text/plain', TEXT, at))
  return contents
}

const definitions = memo((_: Contract) => new Map<Template, Definition>())

/** The named schema of an error body. It omits the codes, so that a new one does not break a generated client. */
export function errorDefinition(contract: Contract, body: Template): Definition {
  const names = {
    status: { type: 'integer' },
    code: TEXT,
    message: TEXT,
    requestId: TEXT,
    input: {},
    fields: FIELDS,
  } as const
  return remember(definitions(contract), body, () => ({
    name: 'Error',
    schema: templateSchema(contract, body, { names }),
  }))
}

/** An example of an error's body. There is none if the template computes a value, which cannot be shown truly. */
function exampleOf({ json }: Template, refusal: Refusal): Example[] {
  const stated = refusal.rule?.message?.json
  const message = typeof stated === 'string' && !stated.includes('${') ? stated : refusal.about
  const values = { status: refusal.status, code: codeOf(refusal), message, requestId: 'a1b2c3d4', fields: [] }
  let isWhole = true
  const fill = (value: Json): Json => {
    if (isList(value)) return value.map(fill)
    if (isObject(value)) return Object.fromEntries(entriesOf(value).map(([name, member]) => [name, fill(member)]))
    if (typeof value !== 'string' || !value.includes('${')) return value
    const filled = own(values, holeIn(value) ?? '')
    isWhole &&= filled !== undefined
    return filled ?? null
  }
  const value = fill(json)
  return isWhole ? [{ name: codeOf(refusal) ?? refusal.name, value }] : []
}
