import { groupBy } from '../../base/group-by.js'
import { isObject, type JsonObject } from '../../base/json.js'
import { nounOf, nounWords, plainName, wordsOf } from '../../base/words.js'
import { pascalCase } from '../../infer/names.js'
import type { Document } from '../document.js'
import { addFacts, type FieldFacts, type Fields } from '../fields/facts.js'
import { fieldsShown } from '../fields/shown.js'
import { replyOf, requestOf, wordsAbout } from '../routes/route.js'
import type { Entity } from './entity.js'
import { inputsOf } from './inputs.js'
import type { Shape } from './naming.js'
import { isWrapper, listPath, objectAt, recordPath } from './places.js'
import { addRemarks } from './remarks.js'
import { shapesIn } from './shapes.js'
import { gatherFromAnywhere, gatherFromExamples, gatherFromProse } from './unlisted.js'
import { type Use, usesOf } from './uses.js'
import { addTabledValues } from './value-tables.js'
import { widenToAccept } from './widen.js'

const nounOfShape = ({ words }: Shape): string => words.join('')

export const typeName = (words: readonly string[]): string =>
  pascalCase(words)
    .replace(/[^A-Za-z\d]/g, '')
    .replace(/^(?![A-Z])/, 'Record')

/** The resources that endpoints work on, and the other shapes that the document describes. */
export function readEntities(document: Document): { entities: Entity[]; others: Shape[] } {
  const nouns = new Set(usesOf(document.routes, new Set()).map(({ noun }) => noun))
  const shapes = shapesIn(document, nouns)
  const described = groupBy(shapes, nounOfShape)
  const families = groupBy(usesOf(document.routes, new Set(described.keys())), ({ noun }) => noun)
  const free = new Set(shapes.filter((shape) => !families.has(nounOfShape(shape))))
  const entities = [...families].flatMap(([noun, uses]): Entity[] => {
    const named = described.get(noun) ?? likeliest(free, uses, families.size)
    const own = [
      ...named,
      ...[...free].filter((shape) => shape.words.length === 0 && !named.includes(shape) && isLike(shape, named)),
    ]
    for (const shape of own) free.delete(shape)
    const words = own[0]?.words.length ? own[0].words : nounWords(uses[0].collection)
    const entity: Entity = {
      name: typeName(words),
      nouns: [...new Set([noun, words.join('')])],
      fields: new Map(),
      uses,
      listed: {},
      created: {},
      quote: own[0]?.quote ?? uses[0].route.quote,
      line: own[0]?.line ?? uses[0].route.quote.line,
    }
    gatherFields(document, entity, own)
    if ([...entity.fields.values()].every(({ onlyShown }) => onlyShown)) gatherFromProse(entity, nouns)
    if (entity.fields.size === 0) gatherFromAnywhere(document, entity, nouns)
    if (entity.fields.size === 0) gatherFromExamples(document, entity, families.size === 1)
    spellAsShown(entity.fields)
    return entity.fields.size > 0 ? [entity] : []
  })
  addRemarks(document, entities)
  addTabledValues(document, entities)
  return { entities, others: [...free] }
}

const namesIn = ({ fields, examples }: Shape): string[] => [
  ...fields.keys(),
  ...examples.flatMap(({ body }) => Object.keys(objectAt(body, recordPath(body, '', new Map())) ?? {})),
]

/** Whether a shape with no name has mostly the fields of these. */
function isLike(shape: Shape, others: readonly Shape[]): boolean {
  const [names, known] = [namesIn(shape), new Set(others.flatMap(namesIn))]
  return names.length > 2 && names.filter((name) => known.has(name)).length * 3 >= names.length * 2
}

/** For a path whose noun names no shape: the shape with a like name, with its fields, or that its words speak of. */
function likeliest(free: ReadonlySet<Shape>, uses: readonly [Use, ...Use[]], families: number): Shape[] {
  const { noun } = uses[0]
  const keys = new Set(
    uses
      .flatMap(({ route }) =>
        route.examples.flatMap(({ body }) => (isObject(body) ? [body, ...Object.values(body)] : [])),
      )
      .flatMap((body) => (isObject(body) ? Object.keys(body) : [])),
  )
  const spoken = uses.map(({ route }) => wordsOf(wordsAbout(route)).join('')).join()
  const score = (shape: Shape): number => {
    const own = nounOfShape(shape)
    const names = namesIn(shape)
    const shared = names.filter((name) => keys.has(name)).length / names.length
    const isAlike = own !== '' && (own.includes(noun) || noun.includes(own))
    const hasId = names.some((name) => /id$/i.test(name))
    return (
      2 * Number(isAlike) +
      2 * shared +
      (own === ''
        ? Number(families === 1 && names.length > 1) +
          Math.min(0.9, names.length / 10) +
          Number(names.length > 4 && uses.length > 3)
        : Number(hasId && spoken.includes(own)))
    )
  }
  const [best] = [...free]
    .slice(0, 50)
    .map((shape) => ({ shape, score: score(shape) }))
    .sort((a, b) => b.score - a.score)
  return best && best.score >= 1 ? [best.shape] : []
}

/**
 * Gathers a resource's fields in order of rank: what is said of the resource, then of its requests, then the examples.
 */
function gatherFields(document: Document, entity: Entity, shapes: readonly Shape[]): void {
  const { fields, uses, listed, created } = entity
  const noun = entity.nouns[0] ?? ''
  const add = (all: Iterable<FieldFacts>, changes: Partial<FieldFacts> = {}): void => {
    for (const facts of all) addFacts(fields, { ...facts, ...changes })
  }
  const ofKind = (...kinds: Use['kind'][]): Use[] => kinds.flatMap((kind) => uses.filter((use) => use.kind === kind))
  const unwrapped = (given: Fields): Fields => {
    const [only, other] = [...given.values()].filter(
      ({ members, name }) => members && (nounOf(name) === noun || /^data$/i.test(name)) && !fields.has(name),
    )
    return only?.members && !other ? only.members : given
  }
  for (const shape of shapes) if (!shape.bodyOf) add(shape.fields.values())
  for (const kind of ['create', 'change'] as const) {
    const inputs = ofKind(kind).map(({ route }) => inputsOf(document)(route))
    const given = [
      ...shapes.filter(({ bodyOf }) => bodyOf === kind).map((shape) => shape.fields),
      ...inputs.map(({ body, query }) => unwrapped(body.size > 0 ? body : query)),
    ].filter(({ size }) => size > 0)
    // A table that has the id beside the fields to send describes the record, though it stands below the endpoint.
    const isOfRecord = given.some((some) =>
      [...some.values()].some(({ name, required }) => /^(?:id|createdat)$/.test(plainName(name)) && !required),
    )
    // "`email` must be unique" remarks on one field, and does not list all that may be sent.
    const areRemarks = given.every((some) =>
      [...some.values()].every(({ about }) => /^\s*(?:must|should)\b/.test(about)),
    )
    if (!areRemarks && !isOfRecord) listed[kind] = new Set(given.flatMap((some) => [...some.keys()]))
    for (const facts of given.flatMap((some) => [...some.values()])) {
      const known = fields.get(facts.name)
      // Where a table of the resource says "required" it may mean "always there". That of the request means what it says.
      if (kind === 'create' && known && facts.required !== undefined) known.required = facts.required
      add(
        [facts],
        kind === 'change'
          ? { required: undefined, fallback: undefined, ...(known?.required && { nullable: undefined }) }
          : {},
      )
    }
  }
  // Of a reply's field, "required" means only that it is always there.
  for (const { route } of ofKind('read', 'create'))
    for (const facts of unwrapped(inputsOf(document)(route).reply).values())
      if (!isWrapper(facts, noun)) add([facts], /\bis required\b/.test(facts.about) ? {} : { required: undefined })
  for (const { body, quote } of shapes.flatMap(({ examples }) => examples))
    add(fieldsShown(objectAt(body, recordPath(body, noun, fields)) ?? {}, quote))
  for (const { route, kind } of ofKind('read', 'list', 'create', 'change', 'action')) {
    const [request, reply] = [kind === 'create' || kind === 'change' ? requestOf(route) : undefined, replyOf(route)]
    const sent = request?.body && objectAt(request.body, recordPath(request.body, noun, fields))
    const items = kind === 'list' && reply?.body ? listPath(reply.body, noun) : undefined
    const body = kind === 'list' ? items && objectAt(reply?.body, [...items, 0]) : reply?.body
    const record = body ? objectAt(body, recordPath(body, noun, fields)) : undefined
    const names = Object.keys(record ?? {})
    const shared = names.filter((name) => fields.has(name) || Object.hasOwn(sent || {}, name)).length
    // A reply that repeats most of what was sent is the record, however much it adds.
    const isRecord =
      kind === 'read' ||
      kind === 'list' ||
      (kind === 'create' && !sent && fields.size === 0 && names.length > 2) ||
      shared * 2 >= names.length + Number(kind === 'action') ||
      (kind !== 'action' && shared * 3 >= Object.keys(sent || {}).length * 2 && shared >= (sent ? 1 : 2))
    if (record && reply)
      add(
        fieldsShown(record, reply.quote).filter(
          ({ name }) => (isRecord && !isReceiptMember(name, kind)) || (kind === 'create' && plainName(name) === 'id'),
        ),
      )
    if (sent && request) add(fieldsShown(sent, request.quote, request.isForm))
    if (sent && !request?.isForm) widenToAccept(fields, sent)
    noteStates(fields, record)
    if (kind === 'create' && !created.quote)
      Object.assign(created, { sent, reply: isRecord ? record : undefined, quote: (reply ?? request)?.quote })
  }
}

/** Notes each value that an example gives a field, since together they show a record's states. */
function noteStates(fields: Fields, record: JsonObject | undefined): void {
  for (const [name, value] of Object.entries(record ?? {})) {
    const facts = fields.get(name)
    if (facts && typeof value === 'string') facts.seen = [...new Set([...(facts.seen ?? []), value])].slice(0, 20)
  }
}

const isReceiptMember = (name: string, kind: Use['kind']): boolean =>
  kind !== 'read' && kind !== 'list' && /^(?:success|ok)$/i.test(name)

/** Respells a field that a list gives for people, such as "Title", as the examples or the other fields have it. */
function spellAsShown(fields: Fields): void {
  const shown = new Map(
    [...fields.values()].flatMap((facts) => (facts.onlyShown ? [[plainName(facts.name), facts] as const] : [])),
  )
  const isLowerCase = [...fields.keys()].filter((name) => /^[a-z]/.test(name)).length * 2 > fields.size
  for (const facts of [...fields.values()]) {
    const example = facts.onlyShown || facts.example !== undefined ? undefined : shown.get(plainName(facts.name))
    const isCapitalised = /^[A-Z][a-z]+$/.test(facts.name) && facts.example === undefined && isLowerCase
    const name = example?.name ?? (isCapitalised ? facts.name.toLowerCase() : undefined)
    if (name === undefined || (!example && fields.has(name))) continue
    fields.delete(facts.name)
    fields.set(name, { ...facts, name })
    if (example) addFacts(fields, example)
  }
}
