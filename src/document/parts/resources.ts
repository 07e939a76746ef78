import { remember } from '../../base/memo.js'
import { nounOf, nounWords, plainName, wordsOf } from '../../base/words.js'
import { code, NOT_SHOWN, words } from '../../emit/tables/cell.js'
import { fieldRow } from '../../emit/tables/resources.js'
import { member } from '../../infer/names.js'
import type { FieldRule } from '../../model/field-rules.js'
import { type FieldFacts, type Fields, planOf } from '../fields/facts.js'
import { asTypeOf, HOLDS_TEXT, schemaOf, typeOfField } from '../fields/schema.js'
import { typeName } from '../resources/entities.js'
import { planServerFields } from '../resources/server-fields.js'
import type { Resource, Service } from '../service.js'
import type { Requests } from './endpoints.js'

const NULL_IF_UNSET =
  /\b(?:optional|unset|absent|omitted|empty|missing|no value|without a value)\b[^.;]{0,60}\b(?:as|are|is|be|back|returned) null\b/i
const CASCADES =
  /\b(?:delet|remov)\w+\b[^.;]{0,60}\b(?:also (?:delet|remov)|(?:and|with|deletes|removes) (?:all )?(?:of )?its\b|cascad)/i

const NOWHERE = { file: '', line: 1, column: 1 }

/** Writes part 2 into the draft. It comes last, since the other parts add rules to fields. */
export function writeResources(service: Service, requests: Requests, refusesDeletes: boolean): void {
  const writer = new ShapeWriter(service)
  const areNull = service.document.said(NULL_IF_UNSET)
  const areSeconds = service.document.said(/\b(?:times|timestamps) are\b[^.]{0,30}\b(?:unix|epoch)\b/i)
  for (const resource of service.resources) {
    for (const facts of resource.fields.values())
      if (areSeconds && facts.format === 'date-time') Object.assign(facts, { type: 'integer', format: 'seconds' })
    planServerFields(resource, service.resources, (facts) => writer.heldBy(facts)?.fields)
    planReferences(service, resource, refusesDeletes)
    for (const facts of resource.fields.values()) guessText(facts)
    for (const facts of resource.fields.values())
      if (
        areNull &&
        !facts.required &&
        facts.fallback === undefined &&
        planOf(facts).rules.size === 0 &&
        !planOf(facts).serverSets
      )
        facts.nullable = true
  }
  for (const resource of service.resources) {
    writer.write(resource.name, resource.fields, resource)
    writeRules(service, resource)
  }
  for (const [name, { fields, endpoint }] of requests) writer.write(name, fields, undefined, endpoint.kind === 'change')
  writer.writeHeld()
}

/** Guesses that a field with no type is text, where it may be null: only a field with a type can be. */
function guessText(facts: FieldFacts): void {
  if (!(facts.nullable || facts.fallback === null) || facts.readOnly || facts.list || facts.named || typeOfField(facts))
    return
  if (!HOLDS_TEXT.test(wordsOf(facts.name).at(-1) ?? '') && !/^\W*(?:the )?name of\b/i.test(facts.about)) return
  facts.type = 'string'
  planOf(facts).guesses.push({ why: 'No type is given, and its name suggests text.', instead: { type: NOT_SHOWN } })
}

/**
 * Decides which references cascade. Deleting a record deletes those below it, unless the document has an error for
 * that.
 */
function planReferences(
  { document, resources }: Service,
  { fields, parents }: Resource,
  refusesDeletes: boolean,
): void {
  for (const facts of fields.values()) {
    const plan = planOf(facts)
    const target = plan.reference && resources.find(({ name }) => name === plan.reference)
    if (!target) continue
    const said =
      target.uses
        .flatMap(({ kind, route }) => (kind === 'delete' ? route.sentences : []))
        .find((sentence) => sentence.take(CASCADES)) ?? document.said(CASCADES)
    if (!said && (refusesDeletes || ![...parents.values()].includes(facts))) continue
    plan.rules.add('cascade')
    if (said) facts.quotes.push(said)
    else if (target.uses.some(({ kind }) => kind === 'delete'))
      plan.guesses.push({
        why: `Nothing says what deleting the ${target.name} does to it.`,
        instead: facts.writeOnly ? {} : { rules: NOT_SHOWN },
      })
  }
}

const areComparable = (...pair: [FieldFacts, FieldFacts]): boolean => {
  const [first, second] = pair.map((facts) => typeOfField(facts)?.replace('integer', 'number'))
  return first !== undefined && first === second
}

/** Writes `Must hold` rows for the rules that no cell of a field can hold. */
function writeRules({ draft }: Service, resource: Resource): void {
  const { name, fields, id } = resource
  for (const facts of fields.values()) {
    const add = (rule: string, otherwise?: string, ...involved: FieldFacts[]): void => {
      const unset = [facts, ...involved]
        .filter(({ required }) => !required)
        .map((one) => `${member('self', one.name)} == null || `)
      const cells = {
        mustHold: code(unset.join('') + rule),
        otherwise: otherwise === undefined ? undefined : words(otherwise),
      }
      draft.add(
        'resources',
        'mustHold',
        `${name}.${facts.name}`,
        cells,
        { quotes: facts.quotes.slice(0, 1), guesses: [] },
        name,
      )
    }
    const own = member('self', facts.name)
    const [other, scope] = [fields.get(facts.order?.other ?? ''), scopeOf(resource, facts)]
    if (facts.readOnly) continue
    if (other && facts.order && !areComparable(facts, other) && facts.quotes[0])
      draft.leftOut.push({
        part: 'resources',
        quote: facts.quotes[0],
        why: `Nothing says that ${facts.name} and ${other.name} have the same type.`,
      })
    else if (other && facts.order) add(`${own} ${facts.order.operator} ${member('self', other.name)}`, undefined, other)
    const number = facts.decimal ? `double(${own})` : own
    if (facts.above !== undefined) add(`${number} > ${facts.above}`)
    if (facts.decimal && facts.least !== undefined) add(`${number} >= ${facts.least}`)
    if (facts.decimal && facts.most !== undefined) add(`${number} <= ${facts.most}`)
    if (!scope) continue
    const same = [facts, scope].map((one) => `${member('other', one.name)} == ${member('self', one.name)}`)
    add(
      `!records.${name}.exists(other, ${same.join(' && ')} && ${member('other', id.name)} != ${member('self', id.name)})`,
      'duplicate',
    )
  }
}

/** The field within whose value another is unique. */
function scopeOf({ fields, parents }: Resource, { uniqueWithin }: FieldFacts): FieldFacts | undefined {
  const noun = nounOf(uniqueWithin ?? '')
  return noun === ''
    ? undefined
    : (parents.get(noun) ??
        [...fields.values()].find(({ name }) => name === uniqueWithin || [noun, `${noun}id`].includes(plainName(name))))
}

/** Writes tables of fields, and then those of the shapes that their fields hold. */
class ShapeWriter {
  readonly #held = new Map<Fields, string>()
  readonly #taken: Set<string>

  constructor(private readonly service: Service) {
    this.#taken = new Set(service.resources.map(({ name }) => name))
  }

  /** The shape that a field holds: its own members, or one that its type or its name names. */
  heldBy({ members, named, name, type, about }: FieldFacts): { words: readonly string[]; fields: Fields } | undefined {
    if (members?.size) return { words: nounWords(name), fields: members }
    if (type !== undefined && type !== 'object') return undefined
    const shapes = this.service.others.filter(({ fields, words }) => fields.size > 0 && words.length > 0)
    const fits = (noun: string, test: (own: string) => boolean): (typeof shapes)[number] | undefined =>
      noun === '' ? undefined : shapes.find(({ words }) => test(words.join('')))
    const [typed, own, spoken] = [nounOf(named ?? ''), nounOf(name), wordsOf(about).map(nounOf)]
    return (
      fits(typed, (noun) => noun === typed) ??
      fits(own, (noun) => noun.endsWith(own) || own.endsWith(noun)) ??
      fits(typed, (noun) => noun.endsWith(typed)) ??
      (type ? fits(own, (noun) => spoken.includes(noun)) : undefined)
    )
  }

  #shapeFor = (facts: FieldFacts): string | undefined => {
    const held = this.heldBy(facts)
    return (
      held &&
      remember(this.#held, held.fields, () => {
        let name = typeName(held.words)
        while (this.#taken.has(name)) name += 'Value'
        this.#taken.add(name)
        return name
      })
    )
  }

  write(shape: string, fields: Fields, resource?: Resource, isPatch = false): void {
    for (const facts of fields.values()) {
      const { serverSets, guesses, rules: planned } = planOf(facts)
      const isState = planned.has('state')
      const isOwned = serverSets !== undefined || isState
      const flags: [FieldRule, boolean | undefined][] = [
        [
          'unique',
          resource &&
            facts.uniqueWithin !== undefined &&
            !scopeOf(resource, facts) &&
            !planned.has('id') &&
            !facts.readOnly &&
            !facts.list,
        ],
        ['immutable', facts.immutable && !planned.has('id') && !facts.readOnly],
        ['read-only', facts.readOnly && !isOwned && !planned.has('id')],
        ['write-only', facts.writeOnly && !facts.shownOnce],
        ['shown once', facts.shownOnce],
      ]
      const fallback = isOwned || isPatch || facts.fallback === null ? undefined : asTypeOf(facts, facts.fallback)
      const row = fieldRow({
        name: facts.name,
        schema: schemaOf(facts, this.#shapeFor),
        required: !isPatch && (isOwned || planned.has('id') || (facts.required === true && !facts.readOnly)),
        default: fallback,
        serverSets: serverSets === undefined || isPatch ? undefined : { text: serverSets, at: NOWHERE },
        rules: new Set(isPatch ? [] : [...planned, ...flags.flatMap(([rule, holds]) => (holds ? [rule] : []))]),
        at: NOWHERE,
      })
      const cells = row.type === NOT_SHOWN ? { ...row, allowedValues: undefined } : row
      this.service.draft.add(
        'resources',
        'fields',
        `${shape}.${facts.name}`,
        cells,
        { quotes: facts.quotes, guesses: isPatch ? [] : guesses },
        shape,
      )
    }
  }

  writeHeld(): void {
    for (const [fields, name] of this.#held) this.write(name, fields)
  }
}
