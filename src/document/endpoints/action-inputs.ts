import { isObject } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { nounOf, plainName, wordsOf } from '../../base/words.js'
import type { Document } from '../document.js'
import type { FieldFacts, Fields } from '../fields/facts.js'
import { addFacts, planOf } from '../fields/facts.js'
import { markerFor, withNamesMarked } from '../fields/marking.js'
import { fieldsInProse } from '../fields/prose.js'
import { fieldsShown } from '../fields/shown.js'
import { inputsOf } from '../resources/inputs.js'
import { objectAt, recordPath } from '../resources/places.js'
import { verbOf } from '../resources/uses.js'
import type { Example } from '../routes/route.js'
import { requestOf } from '../routes/route.js'
import type { Endpoint, Service } from '../service.js'
import { endpointsOf } from '../service.js'
import { isGeneric } from '../states/moves.js'
import { actionsIn } from '../states/words.js'
import type { Block } from '../text/outline.js'
import { cellUnder, isIn } from '../text/outline.js'
import type { Sentence } from '../text/sentence.js'

const inputs = memo((service: Service) =>
  memo((action: Endpoint): Fields => {
    const { route, resource } = action
    const fields: Fields = new Map()
    const verb = nounOf(verbOf(action).join(' '))
    const declared = service.others.find(
      ({ words }) => /^(?:request|input|body|params)$/.test(words.at(-1) ?? '') && words.join('').includes(verb),
    )
    for (const facts of [...inputsOf(service.document)(route).body.values(), ...(declared?.fields.values() ?? [])])
      addFacts(fields, facts)
    const isValue = (name: string): boolean =>
      [...resource.fields.values()].some(({ values }) => values?.includes(name))
    const told = route.sentences.filter(
      ({ plain }) =>
        (/\b(?:body|takes|accepts|send|requires|needs|supply|pass)\b/i.test(plain) ||
          /\/\S+ with [a-z]+[_A-Z]/.test(plain)) &&
        !/\b(?:no (?:request )?body|4\d\d)\b/i.test(plain),
    )
    // An example that the action shares with the create is the create's.
    const isShared = endpointsOf(service, resource, 'create').some(
      (create) => requestOf(create.route)?.quote.line === requestOf(route)?.quote.line,
    )
    const request = (isShared ? undefined : requestOf(route)) ?? exampleAfterItsName(service, action)
    const sent = isObject(request?.body)
      ? (objectAt(request.body, recordPath(request.body, action.noun, new Map())) ?? {})
      : {}
    for (const facts of fields.size > 0 ? [] : fieldsInProse(told))
      if (
        !isValue(facts.name) &&
        (Object.hasOwn(sent, facts.name) ||
          !resource.fields.has(facts.name) ||
          /\bbody\b/i.test(facts.quotes[0]?.text ?? ''))
      )
        addFacts(fields, facts)
    const isNeeded =
      route.sentences.some(({ plain }) => /\},? ?\(?(?:is )?(?:required|mandatory)\b/.test(plain)) || undefined
    for (const facts of request ? fieldsShown(sent, request.quote, request.isForm) : [])
      addFacts(fields, { ...facts, required: isNeeded })
    if (fields.size === 0 && !isGeneric(action))
      for (const facts of namedBeside(service, action)) addFacts(fields, facts)
    if (fields.size === 0 && !isGeneric(action))
      for (const facts of awaiting(service, action)) fields.set(facts.name, facts)
    for (const facts of fieldsInProse(route.sentences, (name) => fields.get(name), markerFor(fields, resource.nouns)))
      addFacts(fields, facts)
    const state = [...resource.fields.values()].find((facts) => planOf(facts).rules.has('state'))
    if (isGeneric(action) && state) return withTarget(fields, state)
    for (const facts of fields.values()) {
      const kept = route.sentences.find(({ plain }) => KEEPS.test(plain))
      if (kept && !targetOf(action, facts) && !resource.fields.has(facts.name))
        addFacts(resource.fields, {
          name: facts.name,
          type: facts.type,
          list: facts.list,
          readOnly: true,
          isSetLater: true,
          about: '',
          quotes: [kept],
        })
      const field = targetOf(action, facts)
      if (field) field.type ??= field.list || field.named ? undefined : facts.type
      if (field?.type) takeRules(facts, field)
    }
    return fields
  }),
)

/** The fields of an action's request. For an action that is told the target state, that field comes first. */
export const actionInput = (service: Service, action: Endpoint): Fields => inputs(service)(action)

function withTarget(fields: Fields, state: FieldFacts): Fields {
  const named =
    [...fields.values()].find(
      ({ name, example }) =>
        /^(?:to|target|new|next|status|state)/i.test(name) || state.values?.includes(example ?? null),
    ) ?? state
  const target: FieldFacts = {
    name: named.name,
    type: 'string',
    values: state.values,
    required: true,
    about: '',
    quotes: named.quotes,
  }
  return new Map([[target.name, target], ...[...fields].filter(([name]) => name !== target.name)])
}

/** The record's field for a member of an action's request: its namesake, or `cancel_reason` for the `reason` of a cancel. */
export function targetOf(action: Endpoint, { name }: Pick<FieldFacts, 'name'>): FieldFacts | undefined {
  const { fields } = action.resource
  const stem = (verbOf(action)[0] ?? '').slice(0, 4)
  const longer = [...fields.values()].filter(
    (facts) => plainName(facts.name).endsWith(plainName(name)) && wordsOf(facts.name).length > wordsOf(name).length,
  )
  const field =
    fields.get(name) ??
    longer.find((facts) => plainName(facts.name).startsWith(stem)) ??
    (longer.length === 1 && longer[0]?.readOnly ? longer[0] : undefined)
  return field && !planOf(field).rules.has('id') && !planOf(field).rules.has('state') ? field : undefined
}

/** Matches the words which say that what an action is sent stays on the record. */
const KEEPS =
  /\b(?:keeps?|kept|saves?|saved|stores?|stored|records?|recorded)\b(?: \w+){0,2} on the\b|\bwhich we (?:save|store|keep|record)\b/i
const TAKES =
  /\b(?:body|takes|accepts|send|requires|needs|supply|pass|contain|carry|include|with|saves|stores|records)\b/i

const ASKS_FOR = /\b(?:required|optional|giv(?:e|ing)|with an?|saves|stores)\b/i
/** Matches words about a value that the record must have already, and that the action is so not sent. */
const IS_CHECKED = /\b(?:4\d\d|no|without|before|first|already|be set)\b/

/** The sentences anywhere that name this action and no other of its resource. */
function sentencesNaming(service: Service, action: Endpoint): { sentence: Sentence; block: Block }[] {
  const actions = endpointsOf(service, action.resource, 'action')
  return sentencesThatTake(service.document).filter(({ sentence }) => {
    const named = actionsIn(sentence.said, actions, [])
    return named.length > 0 && named.every((one) => one.action === action)
  })
}

const BODY_COLUMN = /\b(?:body|input|payload)\b/
const rowsWithBodies = memo(({ blocks }: Document) => blocks.filter((block) => cellUnder(block, BODY_COLUMN)))

const sentencesThatTake = memo(({ blocks }: Document) =>
  blocks
    .filter((block) => block.kind !== 'heading' && !isIn(block, 'errors') && !isIn(block, 'events'))
    .flatMap((block) =>
      block.sentences.flatMap((sentence) => (TAKES.test(sentence.plain) ? [{ sentence, block }] : [])),
    )
    .slice(0, 200),
)

/** The example that follows a sentence such as "`administer` needs the batch number:". */
function exampleAfterItsName(service: Service, action: Endpoint): Example | undefined {
  const leads = sentencesNaming(service, action).map(({ sentence }) => sentence.text)
  return service.document.examples.find(
    ({ block, body }) =>
      leads.includes(block.labels[0] ?? '') &&
      isObject(body) &&
      Object.keys(body).every((name) => name !== action.resource.id.name && action.resource.fields.has(name)),
  )
}

/**
 * The record's fields that stand beside an action's name: in a column for its body, in braces, or in a sentence that
 * says what it takes.
 */
function namedBeside(service: Service, action: Endpoint): FieldFacts[] {
  const { route, resource } = action
  const actions = endpointsOf(service, resource, 'action')
  const inColumn = rowsWithBodies(service.document).flatMap((block) => {
    const cell = cellUnder(block, BODY_COLUMN)
    const names = (text: string): boolean =>
      actionsIn(text, actions).some((one) => one.action === action && one.index < 2)
    return cell &&
      (service.document.namedIn.get(block)?.includes(route) ||
        block.cells.some(({ column, text }) => /action|operation|trigger|call/.test(column) && names(text)))
      ? cell.sentences
      : []
  })
  const inBraces = route.sentences.filter(({ plain }) => /(?:^| )\{ ?\w+ ?\}/.test(plain))
  const isSetLater = (name: string): FieldFacts | undefined => {
    const facts = targetOf(action, { name })
    const isTime = facts?.format === 'date-time' && facts.readOnly !== false
    return facts && !facts.required && !isTime ? facts : undefined
  }
  const told = sentencesNaming(service, action)
    .map(({ sentence }) => sentence)
    .filter(({ plain }) => !IS_CHECKED.test(plain))
  const isSent = ({ nullable, readOnly }: FieldFacts): boolean => (nullable ?? readOnly) === true
  const marked = (said: string): string => withNamesMarked(said.replace(/(?:^| )`?\{ ?(\w+) ?\}`?/, ' `$1`'))
  return [
    ...fieldsInProse([...inColumn, ...inBraces], isSetLater, marked),
    ...fieldsInProse(
      [...told, ...route.sentences.filter(({ plain }) => ASKS_FOR.test(plain) && !IS_CHECKED.test(plain))],
      isSetLater,
    ).filter(({ name }) => isSent(isSetLater(name) as FieldFacts)),
  ].map((facts) => ({ ...facts, readOnly: undefined }))
}

const AWAITS =
  /\b(?:(?:null|empty|unset)\W{0,2} until|(?:set|filled in|populated|recorded|supplied|given|stored) (?:by|on|at|when|once))\b([^.;]*)/i

/** Guesses that an action is sent the texts and numbers that wait for it, as a field that is "null until assigned" does. */
function awaiting(service: Service, action: Endpoint): FieldFacts[] {
  const actions = endpointsOf(service, action.resource, 'action')
  return [...action.resource.fields.values()].flatMap((facts) => {
    const [awaited, other] = actionsIn(AWAITS.exec(facts.about)?.[1] ?? '', actions)
    const isPlain =
      /^(?:string|integer|number)$/.test(facts.type ?? '') &&
      !facts.format?.startsWith('date') &&
      facts.format !== 'seconds' &&
      !/^(?:at|on|date|time)$/.test(wordsOf(facts.name).at(-1) ?? '') &&
      !facts.list
    if (awaited?.action !== action || other || !isPlain || facts.required || !targetOf(action, facts)) return []
    const input: FieldFacts = { name: facts.name, type: facts.type, about: '', quotes: [] }
    planOf(input).guesses.push({
      why: 'This action gives the field its value, and nothing says from where.',
      instead: {},
    })
    return [input]
  })
}

/** Gives an input the rules of the field that it is stored in, so that a value which breaks one is refused as invalid. */
function takeRules(input: FieldFacts, field: FieldFacts): void {
  if (!field.onlyShown || input.type === undefined) input.type = field.type
  if (input.type !== field.type) return
  input.least ??= field.least
  input.most ??= field.most
  input.values ??= field.values
  input.format ??= field.format
  input.pattern ??= field.pattern
  input.prefix ??= field.prefix
}
