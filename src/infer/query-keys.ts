import { groupBy } from '../base/group-by.js'
import { nounOf, plainName, wordsOf } from '../base/words.js'
import { ANYTHING } from '../schema/members.js'
import { type Operation, stemOf } from './operation.js'
import { PARAMETER, type PathParameter } from './paths.js'
import { findList } from './places.js'
import { isKeyLike, itemsOf, propertyNamed } from './schemas.js'

/** The method that a verb in a path stands for. */
const VERBS: readonly (readonly [RegExp, string])[] = [
  [/^(get|read|show|info|details?|find|fetch|list)(byid|one)?$/, 'GET'],
  [/^(create|add|new|insert)$/, 'POST'],
  [/^(update|edit|modify)(byid)?$/, 'PATCH'],
  [/^(delete|del|remove)(byid)?$/, 'DELETE'],
]

/** An operation as it would be on a collection and its items. */
interface Restated {
  readonly original: Operation
  readonly collection: readonly string[]
  readonly method: string
  readonly key: PathParameter | undefined
}

/**
 * Restates `GET /member?id=1`, `/member/get?id=1` and `/getMember?id=1` as `GET /member/{id}`, with the operations beside
 * them, so that the rules for collections apply. That takes a read by such an id, and some way to make the record.
 */
export function withQueryKeys(operations: readonly Operation[]): Operation[] {
  const keyed = new Set(
    operations.filter(({ query }) => query.some(({ name, required }) => required && /id$/i.test(name))),
  )
  if (keyed.size === 0) return [...operations]
  const stems = new Set(operations.map(({ segments }) => stemOf(segments)))
  const restated = operations.filter(({ segments }) => segments.at(-1) !== PARAMETER).map(restate)
  const groups = groupBy(restated, ({ collection }) =>
    stemOf([...collection.slice(0, -1), nounOf(collection.at(-1) ?? '')]),
  )
  const changed = new Map<Operation, Operation>()
  for (const group of groups.values()) {
    const read = group.find(
      ({ original, method, key }) => method === 'GET' && key && keyed.has(original) && showsOne(original),
    )
    const isMade = group.some(({ method, key }) => method === (key ? 'PUT' : 'POST'))
    if (!read || !isMade || group.some(({ collection }) => stems.has(stemOf([...collection, PARAMETER])))) continue
    for (const { original, method, key } of group) {
      const isItem = key && (method !== 'GET' || showsOne(original))
      changed.set(original, {
        ...original,
        method,
        segments: isItem ? [...read.collection, PARAMETER] : read.collection,
        pathParameters: [...original.pathParameters, ...(isItem ? [key] : [])],
        query: original.query.filter(({ name }) => !isItem || name !== key.name),
      })
    }
  }
  return operations.map((operation) => changed.get(operation) ?? operation)
}

function restate(original: Operation): Restated {
  const { segments, query } = original
  const last = segments.at(-1) ?? ''
  const [first = '', ...others] = wordsOf(last.replace(/ById$/, ''))
  const methodOf = (verb: string): string | undefined => VERBS.find(([words]) => words.test(verb))?.[1]
  const [alone, leading] = [methodOf(plainName(last)), others.length > 0 ? methodOf(first) : undefined]
  const collection = alone ? segments.slice(0, -1) : leading ? [...segments.slice(0, -1), others.join('_')] : segments
  const method = alone ?? leading ?? original.method
  const after = collection.at(-1) ?? ''
  const id = query.find(
    ({ name, schema }) => ['id', 'uuid', `${nounOf(after)}id`].includes(plainName(name)) && isKeyLike(schema),
  )
  const key =
    id && method !== 'POST' ? ({ name: id.name, after, schema: id.schema, place: 'query' } as const) : undefined
  return { original, collection, method, key }
}

function showsOne({ reply, segments }: Operation): boolean {
  const body = reply() ?? ANYTHING
  return !itemsOf(body) && (propertyNamed(body, ['id']) !== undefined || !findList(body, nounOf(segments.at(-1) ?? '')))
}
