import { isScalar, type Json, own } from '../../base/json.js'
import { parseDuration } from '../../base/quantity.js'
import { nounOf, plainName, wordsOf } from '../../base/words.js'
import { NOT_SHOWN } from '../../emit/tables/cell.js'
import { member } from '../../infer/names.js'
import { CREATED, nowFor, UPDATED } from '../../infer/timestamps.js'
import { LEFT_OUT } from '../fields/defaults.js'
import { type FieldFacts, planOf } from '../fields/facts.js'
import { asTypeOf, schemaOf, typeOfField } from '../fields/schema.js'
import type { Resource } from '../service.js'
import { generate } from './keys.js'

const LAST_CHANGED = /\blast (?:chang|updat|modif|edit)/i

/** Whether only the server sets a field: the document says so, or leaves it out of a request that it lists in full. */
function isServers(facts: FieldFacts, { listed, created }: Resource): boolean {
  const isSent =
    listed.create?.has(facts.name) ||
    listed.change?.has(facts.name) ||
    (created.sent && own(created.sent, facts.name) !== undefined)
  if (facts.readOnly !== undefined || isSent) return facts.readOnly ?? false
  if ((facts.shownOnce && !facts.required) || COUNTS_WRITES.test(facts.about)) return true
  const plain = plainName(facts.name)
  // An example of a valid request that lacks a required field shows that "required" means "always there".
  return (
    listed.create !== undefined ||
    (facts.required !== true &&
      /^(?:set |when |the time )?(?:when|at which) .*(?:created|made)/i.test(facts.about.replace(/^.*?; /, ''))) ||
    CREATED.test(plain) ||
    UPDATED.test(plain) ||
    plain === 'dateadded' ||
    isStamp(facts, created) ||
    isAddedTime(facts, created) ||
    (facts.required === true && Object.keys(created.sent ?? {}).length > 0 && facts.fallback === undefined)
  )
}

/** Whether a time such as `logged_at` is known only from the reply to a create, where no request is shown. */
const isStamp = ({ name, format, onlyShown, required }: FieldFacts, { sent, reply }: Resource['created']): boolean =>
  onlyShown === true &&
  !required &&
  format === 'date-time' &&
  !sent &&
  own(reply ?? {}, name) !== undefined &&
  /^(?:logged|added|submitted|registered|raised|received|requested|placed|opened|filed)(?:at|on)?$/.test(
    plainName(name),
  )

/** Whether a time is in the reply to a create but not in its request, and no words make it the client's. */
const isAddedTime = ({ name, format, onlyShown, about }: FieldFacts, { sent, reply }: Resource['created']): boolean =>
  format === 'date-time' &&
  sent !== undefined &&
  typeof own(reply ?? {}, name) === 'string' &&
  (onlyShown === true || LAST_CHANGED.test(about))

function setTime(facts: FieldFacts, resource: Resource): boolean {
  const plain = plainName(facts.name)
  const isTime =
    facts.format?.startsWith('date') ||
    facts.format === 'seconds' ||
    CREATED.test(plain) ||
    UPDATED.test(plain) ||
    /[a-z](?:_at|At)$/.test(facts.name)
  if (!isTime || facts.list || facts.type === 'boolean' || facts.type === 'object') return false
  if (facts.type === 'number') facts.type = 'integer'
  facts.type ??= 'string'
  const plan = planOf(facts)
  const now = nowFor(schemaOf({ ...facts, example: facts.type === 'string' ? undefined : facts.example }))
  const wait = parseDuration(
    /\b(\d+ (?:minutes?|hours?|days?|weeks?)) (?:after|from) (?:creat|it is|now|the \w+ is)/i.exec(facts.about)?.[1] ??
      '',
  )
  const isUpdated = UPDATED.test(plain) || LAST_CHANGED.test(facts.about)
  const isFirst =
    CREATED.test(plain) ||
    ![...resource.fields.values()].some(
      (other) => other !== facts && (CREATED.test(plainName(other.name)) || planOf(other).serverSets === now),
    )
  const isLater =
    facts.isSetLater ||
    facts.nullable ||
    /^(?:expir|due|next|last|end|until|estimated)/.test(plain) ||
    facts.fallback === null
  if (wait && now === 'now') plan.serverSets = `now + duration('${wait / 1000}s')`
  else if (isUpdated || CREATED.test(plain) || (isFirst && !isLater)) plan.serverSets = now
  if (plan.serverSets && isUpdated) plan.rules.add('recomputed')
  if (plan.serverSets)
    facts.nullable = facts.least = facts.most = facts.values = facts.pattern = facts.prefix = undefined
  return true
}

/** Matches the words for a number that goes up at each write, as a version does. */
const COUNTS_WRITES =
  /(?:\+ ?1|\b(?:increment\w*|increase[sd]?|bump\w*|goes up|rises))\b[^.;]{0,24}\b(?:every|each|on|whenever)\b[^.;]{0,24}\b(?:patch|put|update|edit|change|write|save|modif)/i

/** The expression for a count, a sum or a copy, where a field's words give one. */
function computed(
  facts: FieldFacts,
  resource: Resource,
  resources: readonly Resource[],
  holderOf: (facts: FieldFacts) => ReadonlyMap<string, FieldFacts> | undefined,
): [string, ...('derived' | 'recomputed')[]] | undefined {
  const { about, name } = facts
  const others = wordsIn(about).flatMap((word) => (word === name ? [] : (resource.fields.get(word) ?? [])))
  const isNumber = (one: FieldFacts): boolean => !one.list && /integer|number/.test(typeOfField(one) ?? '')
  const [first, second] = others
  if (
    first &&
    /\b(?:starts?|initially|begins?|at first|defaults? to|equal to|same as|copied from)\b/i.test(about) &&
    !facts.values &&
    (first.required === true || first.fallback !== undefined) &&
    (typeOfField(first) === typeOfField(facts) || (isNumber(first) && isNumber(facts)))
  ) {
    facts.type = first.type
    return [member('self', first.name)]
  }
  if (!isNumber(facts)) return undefined
  if (COUNTS_WRITES.test(about)) {
    const start = typeof facts.fallback === 'number' ? facts.fallback : 1
    facts.type = 'integer'
    return [`old == null ? ${start} : ${member('old', name)} + 1`, 'recomputed']
  }
  const counted =
    /\b(?:number|count) of (\w+)|\bhow many (\w+)/i.exec(about)?.slice(1).find(Boolean) ??
    /^(.+?)_?count$/i.exec(name)?.[1] ??
    ''
  const child = resources.find(
    ({ nouns, parents }) => nouns.includes(nounOf(counted)) && parents.has(resource.nouns[0] ?? ''),
  )
  const parent = child?.parents.get(resource.nouns[0] ?? '')
  if (child && parent && planOf(parent).reference)
    return [
      `size(records.${child.name}.filter(one, ${member('one', parent.name)} == ${member('self', resource.id.name)}))`,
      'derived',
    ]
  for (const holder of /\b(?:sum|total)\b/i.test(about) ? resource.fields.values() : []) {
    const terms = wordsIn(about)
      .flatMap((word) => holderOf(holder)?.get(word) ?? [])
      .filter(isNumber)
    if (holder.list && terms.length > 0 && terms.length < 3)
      return [
        `sum(${member('self', holder.name)}.map(one, ${terms.map((term) => member('one', term.name)).join(' * ')}))`,
        'recomputed',
      ]
  }
  const operator = /[×*]|\b(?:times|multiplied)\b/.test(about)
    ? '*'
    : /\bminus\b| [-−] /.test(about)
      ? '-'
      : /\bplus\b| \+ /.test(about)
        ? '+'
        : undefined
  const isSure = (one: FieldFacts): boolean => isNumber(one) && (one.required === true || one.fallback !== undefined)
  if (!first || !second || !operator || others.length > 2 || !others.every(isSure)) return undefined
  if (others.some((one) => typeOfField(one) === 'number')) facts.type = 'number'
  return [`${member('self', first.name)} ${operator} ${member('self', second.name)}`, 'recomputed']
}

const wordsIn = (text: string): string[] => [...new Set(text.match(/\w+/g))]

/** Gives each field that clients do not send the value that the document shows or implies. */
export function planServerFields(
  resource: Resource,
  resources: readonly Resource[],
  holderOf: (facts: FieldFacts) => ReadonlyMap<string, FieldFacts> | undefined,
): void {
  const { created, parents } = resource
  for (const facts of resource.fields.values()) {
    const plan = planOf(facts)
    if (plan.serverSets || plan.rules.has('id') || plan.rules.has('state') || [...parents.values()].includes(facts))
      continue
    const isPassword = /^(?:password|passphrase)$/.test(wordsOf(facts.name).at(-1) ?? '')
    if (isPassword && !facts.writeOnly && !facts.readOnly && own(created.reply ?? {}, facts.name) === undefined) {
      facts.writeOnly = true
      plan.guesses.push({ why: 'Nothing shows it in a reply, so no reply has it.', instead: {}, column: 'rules' })
    }
    const replied =
      created.reply && (!created.sent || own(created.sent, facts.name) === undefined)
        ? own(created.reply, facts.name)
        : undefined
    if (isServers(facts, resource)) {
      facts.readOnly = true
      if (setTime(facts, resource)) continue
      const [expression, ...rules] = computed(facts, resource, resources, holderOf) ?? []
      const isMade =
        facts.prefix !== undefined ||
        /^(?:secret|token|code|key|reference|number|uuid|pin|guid)$/.test(wordsOf(facts.name).at(-1) ?? '')
      for (const rule of rules) plan.rules.add(rule)
      if (expression) {
        plan.serverSets = expression
        // A bound that the computed value might miss would fail the write.
        facts.least = facts.most = facts.pattern = undefined
      } else if (
        isMade &&
        !facts.nullable &&
        !facts.isSetLater &&
        facts.fallback === undefined &&
        !facts.values &&
        !facts.list
      )
        generate(facts)
    }
    if (facts.readOnly && !plan.serverSets) copyIfShown(facts, resource, replied)
    if (plan.serverSets || facts.fallback !== undefined || (facts.required && !facts.readOnly)) continue
    if (facts.readOnly && facts.values?.length === 1) facts.fallback = facts.values[0]
    else if (replied === null) facts.nullable = true
    else if (created.sent && replied !== undefined && looksLikeADefault(facts, replied)) {
      facts.fallback = replied
      if (created.quote) facts.quotes.push(created.quote)
    } else if (replied !== undefined && LEFT_OUT.test(facts.about) && looksLikeADefault(facts, replied)) {
      facts.fallback = replied
      plan.guesses.push({
        why: 'It is said to have a default, and the example shows this.',
        instead: { default: NOT_SHOWN },
      })
    } else if (facts.readOnly && !facts.nullable && !facts.isSetLater) guessValue(facts, replied)
  }
}

/** Guesses that a number starts as a copy of the one that was sent, where an example shows the two to be the same. */
function copyIfShown(facts: FieldFacts, { fields, created }: Resource, replied: Json | undefined): void {
  const [source, other] = [...fields.values()].filter(({ name }) => own(created.sent ?? {}, name) === replied)
  if (typeof replied !== 'number' || replied < 2 || facts.fallback !== undefined || !source?.required || other) return
  facts.type = source.type
  planOf(facts).serverSets = member('self', source.name)
  planOf(facts).guesses.push({
    why: `In the example it is the same as ${source.name}.`,
    instead: {},
    column: 'serverSets',
  })
}

/** Whether a value that a reply has, and its request had not, would be the same for any other record. */
function looksLikeADefault({ name, values, readOnly }: FieldFacts, value: Json): boolean {
  if (typeof value !== 'string') return isScalar(value) || Object.keys(value ?? {}).length === 0
  const isWord = !readOnly && /^(?:[a-z]+|[A-Z]+)$/.test(value)
  return value === '' || isWord || values !== undefined || /^(?:status|state|object|type|kind)$/i.test(name)
}

/** Guesses a value for a field that only the server can fill, and for which the document gives no rule. */
function guessValue(facts: FieldFacts, replied: FieldFacts['example']): void {
  const type = typeOfField(facts)
  const neutral = facts.list
    ? []
    : type === 'boolean'
      ? false
      : type === 'integer' || type === 'number'
        ? Math.max(0, facts.least ?? 0)
        : undefined
  const value = asTypeOf(facts, replied ?? neutral ?? (facts.onlyShown ? facts.example : undefined))
  if (value === undefined) return
  facts.fallback = value
  planOf(facts).guesses.push({ why: 'Nothing says what the server puts here.', instead: { default: NOT_SHOWN } })
}
