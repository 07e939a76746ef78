import { canonicalJson, type Json, type JsonObject } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import { type Response, responseFor } from '../model/declared.js'
import { nameOf } from '../model/endpoints.js'
import { CONDITIONS, type Condition } from '../model/errors.js'
import type { Schema } from '../model/schema.js'
import { unquoted } from '../schema/examples.js'
import { type ErrorBody, errorBody } from './error-body.js'
import { codeFor } from './error-values.js'
import { declaresStatus, isJsonContent, type Operation, requestHeader, schemaIn } from './operation.js'
import { byConvention, suggestion, type Topic } from './proposal.js'
import { hasProperties } from './schemas.js'

const takesBody = ({ declared }: Operation): boolean => declared.body !== undefined

/** For each condition, the statuses that can stand for it, likeliest first, and the operations that can meet it. */
const REFUSALS: readonly (readonly [Condition, readonly number[], (operation: Operation) => boolean])[] = [
  ['invalid', [422, 400], (operation) => takesBody(operation) || operation.declared.parameters.length > 0],
  ['malformed', [400, 422], takesBody],
  ['unauthenticated', [401], () => true],
  ['forbidden', [403], () => true],
  ['not found', [404], ({ pathParameters }) => pathParameters.length > 0],
  ['duplicate', [409], takesBody],
  ['key reused', [422, 409, 400], (operation) => requestHeader(operation, /idempoten/i) !== undefined],
  ['stale', [412], (operation) => requestHeader(operation, /^if-match$/i) !== undefined],
]

interface Refusal extends Partial<ErrorBody> {
  readonly status: number
  readonly mediaType?: string
}

interface Group {
  readonly refusal: Refusal
  readonly endpoints: string[]
}

/**
 * Proposes part 7. The commonest declaration of each condition holds for the whole contract, so that it also covers
 * operations that declare none, and the others are listed as exceptions.
 */
export function errorsTopic(
  operations: readonly Operation[],
  namedSchema?: () => Schema | undefined,
): Topic | undefined {
  const grouped = REFUSALS.filter(([, , canMeet]) => operations.some(canMeet)).map(
    ([condition, statuses, canMeet]) => ({
      condition,
      groups: groupRefusals(operations.filter(canMeet), condition, statuses),
    }),
  )
  const groups = grouped.flatMap((one) => one.groups)
  const unreferred = (): Refusal | undefined => {
    const schema = namedSchema?.()
    const body = schema && errorBody(schema, undefined, 'not found')
    return body && { status: 404, ...body }
  }
  const usual = commonestBody(groups) ?? unreferred()
  if (groups.length === 0 && !usual) return undefined
  const rowFor = (condition: Condition, { status, code, template }: Refusal): JsonObject => ({
    condition,
    status,
    code: code ?? (template === undefined && usual ? codeFor(condition) : undefined),
    body:
      template === undefined || (usual && canonicalJson(template) === canonicalJson(usual.template ?? null))
        ? undefined
        : template,
  })
  const general = grouped.flatMap(({ condition, groups: [first] }) =>
    first
      ? [rowFor(condition, first.refusal)]
      : usual
        ? [rowFor(condition, { status: CONDITIONS[condition].status })]
        : [],
  )
  const exceptions = grouped.flatMap(({ condition, groups }) =>
    groups
      .slice(1)
      .map(({ refusal, endpoints }) => ({ appliesTo: endpoints, conditions: [rowFor(condition, refusal)] })),
  )
  const root = { conditions: general, errorBody: usual?.template, errorMediaType: usual?.mediaType }
  const evidence = ['Each condition has the status and the body that most operations declare for it.']
  if (exceptions.length > 0) evidence.push('The operations that declare another follow.')
  return {
    title: 'Errors',
    proposals: [
      byConvention(suggestion({ errors: exceptions.length > 0 ? [root, ...exceptions] : root }, ...evidence)),
    ],
  }
}

/** The different ways in which operations declare a condition, commonest first. */
function groupRefusals(operations: readonly Operation[], condition: Condition, statuses: readonly number[]): Group[] {
  const named = operations.map((operation) => statuses.find((status) => declaresStatus(operation, String(status))))
  // Under `default` or `4XX`, the status that the contract names most elsewhere, or else the plainest.
  const uses = (status: number): number => named.filter((one) => one === status).length
  const [otherwise = 400] = statuses.toSorted((a, b) => uses(b) - uses(a) || a - b)
  const bodyFor = bodiesFor(condition)
  const groups = new Map<string, Group>()
  for (const [index, operation] of operations.entries()) {
    const status = named[index] ?? otherwise
    const response = responseFor(operation.declared, status)
    if (!response || response === operation.success) continue
    const { schema, example, mediaType } = declaredIn(response)
    const { body, key } = bodyFor(schema, example)
    const group = remember(groups, `${status} ${key}`, () => ({
      refusal: { status, mediaType, ...body },
      endpoints: [],
    }))
    group.endpoints.push(nameOf(operation.endpoint))
  }
  const found = [...groups.values()].sort(largestFirst)
  // A status that is declared with no body says nothing against the body that most others declare with it.
  const usual = found.find(({ refusal }) => refusal.template !== undefined)
  const silent = found.find(({ refusal }) => refusal.template === undefined && refusal.status === usual?.refusal.status)
  usual?.endpoints.push(...(silent?.endpoints ?? []))
  return found.filter((group) => group !== silent).sort(largestFirst)
}

const largestFirst = (a: Group, b: Group): number => b.endpoints.length - a.endpoints.length

const declaredIn = memo(({ status, content: contents }: Response) => {
  const content = contents.find(isJsonContent)
  const reference = content?.schema?.ref?.schema
  const schema = reference && hasProperties(reference) ? reference : schemaIn(content)
  // An example under `default` may be of any error, so it gives no code.
  const example = /^\d+$/.test(status) ? content?.examples[0]?.value : undefined
  return { schema, example, mediaType: content?.mediaType.includes('+json') ? content.mediaType : undefined }
})

/**
 * Returns a cached `errorBody`, since hundreds of operations may share one schema. Equal bodies have the same `key`.
 */
function bodiesFor(condition: Condition): (schema?: Schema, example?: Json) => { body?: ErrorBody; key: string } {
  const known = new Map<Schema | undefined, Map<Json | undefined, { body?: ErrorBody; key: string }>>()
  return (schema, example) =>
    remember(
      remember(known, schema, () => new Map()),
      example,
      () => {
        const body = schema && errorBody(schema, example && unquoted(example), condition)
        return { body, key: canonicalJson(body?.template ?? null) }
      },
    )
}

function commonestBody(groups: readonly Group[]): Refusal | undefined {
  const counts = new Map<string, { refusal: Refusal; count: number }>()
  for (const { refusal, endpoints } of groups) {
    if (refusal.template !== undefined)
      remember(counts, canonicalJson(refusal.template), () => ({ refusal, count: 0 })).count += endpoints.length
  }
  return [...counts.values()].sort((a, b) => b.count - a.count)[0]?.refusal
}
