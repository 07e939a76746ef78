import { own } from '../../base/json.js'
import { nounOf, plainName } from '../../base/words.js'
import { idForm } from '../../infer/id-form.js'
import { quoted } from '../../infer/names.js'
import { type FieldFacts, planOf } from '../fields/facts.js'
import { schemaOf, typeOfField } from '../fields/schema.js'
import { isParameter, isVersion } from '../routes/address.js'
import type { Entity } from './entity.js'
import { upsertOf } from './uses.js'

/** How the paths of a resource find its records. */
export interface Keys {
  /** The field that an item's path names. */
  readonly key: FieldFacts
  readonly id: FieldFacts
  /** The field for each record above it in a path, by that record's noun. */
  readonly parents: ReadonlyMap<string, FieldFacts>
}

const isPlain = (facts: FieldFacts | undefined): facts is FieldFacts =>
  facts !== undefined && !facts.list && !facts.named && facts.type !== 'object'

function keyField({ fields, uses, nouns }: Entity): FieldFacts | undefined {
  const byName = new Map([...fields.values()].reverse().map((facts) => [plainName(facts.name), facts]))
  const parameter = plainName(
    (uses.find(({ key }) => byName.has(plainName(key ?? ''))) ?? uses.find(({ key }) => key))?.key ?? 'id',
  )
  const bare = nouns.map((noun) => (parameter.startsWith(noun) ? parameter.slice(noun.length) : ''))
  const own = nouns.includes(parameter) ? ['name'] : []
  const usual = ['id', ...nouns.flatMap((noun) => [`${noun}id`, `${noun}${parameter}`]), 'uuid', 'uid', 'sid', 'guid']
  const said = [...fields.values()].filter(({ about }) =>
    /\b(?:identifie[rs]|primary key|addressed by|in (?:paths|urls))\b/i.test(about),
  )
  const ending = [...byName.keys()].filter((name) => name.length > 2 && parameter.endsWith(name))
  return [...[parameter, ...bare, ...ending, ...usual, ...own].map((name) => byName.get(name)), ...said].find(isPlain)
}

function addField({ fields }: Entity, name: string, more: Partial<FieldFacts>, why: string): FieldFacts {
  const facts: FieldFacts = { name, type: 'string', about: '', quotes: [], ...more }
  fields.set(name, facts)
  planOf(facts).guesses.push({ why, instead: {} })
  return facts
}

/** Plans for the server to generate a field's values, in the form that the document states or shows. */
export function generate(facts: FieldFacts): void {
  if (facts.type === 'number') facts.type = 'integer'
  facts.type ??= typeof facts.example === 'number' ? 'integer' : 'string'
  const { prefix, example, most, least = 0 } = facts
  const length = Math.max(1, least - (prefix?.length ?? 0), Math.min(16, (most ?? 99) - (prefix?.length ?? 0)))
  const digits = /(\d+|\w+) digits/.exec(facts.about)?.[1]
  const shownPrefix = /^([A-Za-z]{1,8}[_-]|[A-Z]{1,4}(?=\d))(\d+)$/.exec(String(example))
  const hex =
    Number(/(\d+) (?:lower-?case )?hex/i.exec(facts.about)?.[1]) ||
    (/^(?=.*[a-f])[\da-f]{12,}$/.test(String(example)) ? String(example).length : 0)
  const counted = (lead: string, width: number): string =>
    `${quoted(lead)} + string(sequence() + ${10 ** (Math.min(width, 15) - 1)})`
  const width = Number(digits) || ['four', 'five', 'six', 'seven', 'eight'].indexOf(digits ?? '') + 4
  const expression =
    prefix && digits && width > 3
      ? counted(prefix, width)
      : shownPrefix && (!prefix || prefix === shownPrefix[1]) && /[A-Z]/.test(shownPrefix[0])
        ? counted(shownPrefix[1] ?? '', shownPrefix[2]?.length ?? 1)
        : prefix
          ? `${quoted(prefix)} + random(${length})`
          : hex
            ? `(uuid() + uuid()).replace('-', '').substring(0, ${Math.min(hex, 64)})`
            : idForm({ ...schemaOf(facts), pattern: undefined }, {}, undefined)?.expression
  const plan = planOf(facts)
  plan.serverSets = expression ?? `random(${length})`
  // A rule that the made values might miss would fail every create.
  if (facts.type === 'string') {
    if (facts.format !== 'uuid' || plan.serverSets !== 'uuid()') facts.format = undefined
    const made = plan.serverSets === 'uuid()' ? 36 : plan.serverSets.includes('substring') ? hex : undefined
    const fits =
      made === undefined ? plan.serverSets.endsWith(`random(${length})`) : made >= least && made <= (most ?? made)
    if (!fits) facts.least = facts.most = undefined
  }
  facts.pattern = facts.values = facts.nullable = facts.fallback = undefined
  plan.guesses.push({
    why: 'The document does not say how the server makes its values.',
    instead: {},
    column: 'serverSets',
  })
}

function isGivenByClient(facts: FieldFacts, { created, listed }: Entity): boolean {
  if (facts.readOnly) return false
  if (
    (listed.create?.has(facts.name) && (facts.required || plainName(facts.name) !== 'id')) ||
    (created.sent && own(created.sent, facts.name) !== undefined)
  )
    return true
  if (
    /\b(?:client|caller|you)\b.{0,20}\b(?:cho\w+|suppl\w+|provid\w+|pick\w*|assign\w*)|\b(?:chosen|supplied|provided|assigned) by (?:you|the (?:client|caller))/i.test(
      facts.about,
    )
  )
    return true
  const isNatural = /^(?:name|title|username|email|isbn)$/.test(plainName(facts.name))
  return !created.sent && !listed.create && (isNatural || (facts.required === true && !/id$/i.test(facts.name)))
}

/** Decides each resource's id, and the fields by which its paths select. */
export function decideKeys(entities: readonly Entity[]): Map<Entity, Keys> {
  const own = new Map(entities.map((entity) => [entity, ownKeys(entity, entities)]))
  const byNoun = new Map(entities.flatMap((entity) => entity.nouns.map((noun) => [noun, entity])))
  const referTo = (facts: FieldFacts, target: Entity | undefined): boolean => {
    const keys = target && own.get(target)
    if (!target || !keys || keys.id !== keys.key || !target.uses.some(({ kind }) => kind === 'create')) return false
    facts.type = typeOfField(keys.id) === 'integer' ? 'integer' : 'string'
    planOf(facts).reference = target.name
    return true
  }
  return new Map(
    [...own].map(([entity, keys]) => {
      for (const facts of entity.fields.values()) {
        const stem = nounOf(facts.name.replace(/[_-]?(?:[Ii][Dd]s?|[Cc]ode|[Kk]ey|[Ss]lug|[Rr]ef)$/, ''))
        const spoken = facts.refersTo
          ?.split(/\W+/)
          .map((word) => byNoun.get(nounOf(word)))
          .find(Boolean)
        if (facts.refersTo && facts !== keys.id && facts.type !== 'object' && facts.type !== 'boolean')
          referTo(facts, spoken ?? byNoun.get(stem))
      }
      const parents = new Map<string, FieldFacts>()
      for (const { noun, parameter } of entity.uses.flatMap((use) => use.parents)) {
        if (parents.has(noun)) continue
        const facts = parentField(entity, keys.key, [noun, ...(byNoun.get(noun)?.nouns ?? [])], parameter)
        parents.set(noun, facts)
        if (!referTo(facts, byNoun.get(noun)) && facts.onlyShown && facts.type === 'number') facts.type = 'integer'
        facts.prefix = facts.pattern = facts.format = undefined
        if (
          entity.uses.every(({ kind, parents }) => kind !== 'create' || parents.some((parent) => parent.noun === noun))
        )
          facts.readOnly = false
      }
      return [entity, { ...keys, parents }]
    }),
  )
}

function parentField(entity: Entity, key: FieldFacts, nouns: readonly string[], parameter: string): FieldFacts {
  const names = [
    plainName(parameter),
    ...nouns.flatMap((noun) => [`${noun}id`, `${noun}${plainName(parameter)}`, noun]),
  ]
  const candidates = [...entity.fields.values()].filter(
    (facts) => facts !== key && isPlain(facts) && !/^(?:id|name|code|key|slug|number)$/.test(plainName(facts.name)),
  )
  const found = names.map((name) => candidates.find((facts) => plainName(facts.name) === name)).find(Boolean)
  return (
    found ??
    addField(
      entity,
      `${nouns[0]}_key`,
      { writeOnly: true },
      `It holds the ${nouns[0]} of the path, which no reply shows.`,
    )
  )
}

/** Has the server set a resource name to the record's own path, as in `projects/acme/jobs/7`. */
function nameByPath({ fields, uses }: Entity, facts: FieldFacts): void {
  const { parents = [], route } = uses.find(({ kind }) => kind === 'read') ?? {}
  const holders = [...parents.map(({ noun }) => `${noun}_key`), 'id']
  const steps = route?.segments
    .filter((step) => !isVersion(step))
    .map((step) => (isParameter(step) ? `' + self.${holders.shift()} + '` : step))
  if (!steps) return
  planOf(facts).serverSets = `'${steps.join('/')}'`.replace(/ \+ ''$/, '')
  // It is computed from the id, which must come first.
  fields.delete(facts.name)
  fields.set(facts.name, facts)
}

/** Whether another record shows this one's id as a number, as in `"companyId": 1`. */
const isNumberedIn = (entities: readonly Entity[], { nouns }: Entity): boolean =>
  entities.some(({ fields }) =>
    [...fields.values()].some(
      ({ name, type }) =>
        (type === 'integer' || type === 'number') && nouns.some((noun) => plainName(name) === `${noun}id`),
    ),
  )

function ownKeys(entity: Entity, entities: readonly Entity[]): Omit<Keys, 'parents'> {
  const hasItems = entity.uses.some(({ key }) => key)
  const fullName = [...entity.fields.values()].find(
    ({ name, about, example }) => name === 'name' && /^\w+\/\S+$/.test(String(example ?? /\w+\/\{\S+\}/.exec(about))),
  )
  const key =
    keyField(entity) ??
    addField(
      entity,
      'id',
      { type: isNumberedIn(entities, entity) ? 'integer' : 'string', writeOnly: !hasItems || fullName !== undefined },
      'The document names no id, and each record needs one.',
    )
  if (fullName?.readOnly && key.writeOnly) nameByPath(entity, fullName)
  const otherId = [...entity.fields.values()].find((facts) => facts !== key && plainName(facts.name) === 'id')
  if (otherId && !isGivenByClient(otherId, entity)) generate(otherId)
  const isPut = entity.uses.some(upsertOf)
  if (isPut) key.readOnly = false
  const byClient = isPut || isGivenByClient(key, entity)
  if (!byClient) generate(key)
  const isNested = entity.uses.every(({ parents }) => parents.length > 0)
  const id =
    byClient && isNested
      ? (otherId ??
        addField(entity, 'record_id', { writeOnly: true }, `The ${key.name} may repeat below another record.`))
      : key
  if (id !== key) [key.uniqueWithin, key.required] = [entity.uses[0]?.parents.at(-1)?.noun, true]
  if (id !== key && id !== otherId) generate(id)
  key.type ??= 'string'
  planOf(id).rules.add('id')
  return { key, id }
}
