import { groupBy } from '../../base/group-by.js'
import { memo } from '../../base/memo.js'
import { nounOf, plainName, wordsOf } from '../../base/words.js'
import { outcomesOf } from '../../infer/effects.js'
import type { Document } from '../document.js'
import type { FieldFacts } from '../fields/facts.js'
import { planOf } from '../fields/facts.js'
import type { Resource, Service } from '../service.js'
import { endpointsOf } from '../service.js'
import { type Block, isIn, saidOf, statementsIn } from '../text/outline.js'
import type { Arrow } from './arrow.js'
import { arrowsIn } from './arrows.js'
import type { Machine } from './machine.js'
import { statesNamed } from './names.js'

const ELSEWHERE = ['errors', 'events', 'limits', 'versioning', 'authentication', 'purpose'] as const

const STATE_FIELD = /^(?:\w*?)(?:status|state|phase|stage|lifecycle|workflow)$/

function stateField(
  { fields, nouns, uses }: Resource,
  drawn: ReadonlySet<string>,
  titles: ReadonlySet<string>,
): FieldFacts | undefined {
  const texts = [...fields.values()].filter(({ type = 'string', list }) => type === 'string' && !list)
  const isDrawn = ({ values = [] }: FieldFacts): boolean =>
    values.filter((value) => drawn.has(plainName(String(value)))).length > 1
  const named = texts.filter(({ name }) => STATE_FIELD.test(plainName(name)))
  const outcomes = new Set(uses.flatMap(({ steps }) => steps.slice(-1).flatMap((step) => outcomesOf(plainName(step)))))
  const isReached = ({ values = [], readOnly }: FieldFacts): boolean =>
    values.some((value) => outcomes.has(plainName(String(value)))) ||
    (outcomes.size > 0 && readOnly === true && values.length > 2)
  const changed = uses.flatMap(({ kind, route }) =>
    kind === 'action' ? route.sentences.map(({ plain }) => CHANGED_FIELD.exec(plain)?.[1]) : [],
  )
  const isOwn = ({ name }: FieldFacts): boolean =>
    /^(?:status|state)$/.test(plainName(name)) || nouns.some((noun) => plainName(name).startsWith(noun))
  return (
    named.find(isDrawn) ??
    texts.find(isDrawn) ??
    named.find(({ name }) => plainName(name) === 'status') ??
    named.find(isOwn) ??
    named[0] ??
    texts.find(isReached) ??
    texts.find(({ name }) => changed.includes(name)) ??
    // A field that the server sets, and that has a section to itself.
    texts.find(({ name, readOnly, format }) => outcomes.size > 0 && readOnly && !format && titles.has(nounOf(name)))
  )
}

/** A field for the state of a resource that has actions, where the document lists none. It is kept only if states turn up. */
function unlistedField({ document }: Service, { uses, fields }: Resource): FieldFacts | undefined {
  const said = uses.some(({ kind }) => kind === 'action') ? wordForState(document) : undefined
  if (said === undefined || fields.has(said)) return undefined
  const facts: FieldFacts = { name: said, type: 'string', readOnly: true, about: '', quotes: [] }
  planOf(facts).guesses.push({ why: 'The document tells of states, and lists no field for them.', instead: {} })
  return facts
}

const wordForState = memo(({ blocks }: Document): string | undefined => {
  const text = blocks
    .filter((block) => block.kind !== 'code' && !isIn(block, 'errors'))
    .map(({ text }) => text)
    .join('\n')
  return (/[`?](status|state|stage|phase)[`=]/.exec(text) ??
    /\b(status(?! code| \d)|state|stage|phase)\b/i.exec(text))?.[1]?.toLowerCase()
})

const BESIDE_A_STATUS = /`(\w+)`(?= \(4\d\d\)| \| 4\d\d\b)|\b4\d\d(?: \|)? `(\w+_\w+)`/g

/** The codes that part 7 has right beside a status. Sentences about moves name them too, though they are no states. */
const errorCodes = memo(
  (document: Document): ReadonlySet<string> =>
    new Set(
      document
        .statements('errors')
        .flatMap(({ text }) =>
          [...text.matchAll(BESIDE_A_STATUS)].flatMap(([, before, after]) => before ?? after ?? []),
        ),
    ),
)

/** Matches the field in "changes the `condition` from…". */
const CHANGED_FIELD = /\b(?:chang|mov|set|switch)\w* (?:the|its) (\w+) from \w+(?: or \w+)? to\b/i

/** The machine of each resource that has a field for its state. */
export function machinesOf(service: Service): Machine[] {
  const { document, resources, endpoints } = service
  const arrows = arrowsIn(document)
  const drawn = new Set(arrows.flatMap(({ from, to }) => [...(from === 'any' ? [] : from), to]).map(plainName))
  const titles = new Set(document.general.map(({ section }) => nounOf(section.title)))
  const holders = resources.flatMap((resource) => {
    const field = stateField(resource, drawn, titles) ?? unlistedField(service, resource)
    return field ? [{ resource, field }] : []
  })
  const byNoun = new Map(holders.flatMap((holder) => holder.resource.nouns.map((noun) => [noun, holder])))
  const byState = groupBy(
    holders.flatMap((holder) => (holder.field.values ?? []).map((value) => ({ holder, value }))),
    ({ value }) => plainName(String(value)),
  )
  const otherwise = holders.find(({ field }) => !field.values) ?? holders[0]
  const spokenOf = (text: string): (typeof holders)[number] | undefined =>
    [nounOf(text.replace(/\b(?:states?|status|transitions|life ?cycle|and)\b/gi, '')), ...wordsOf(text).map(nounOf)]
      .map((noun) => byNoun.get(noun))
      .find(Boolean)
  /** The resource that words in a block are about: by the endpoint, the states or the noun that they name. */
  const holderOf = (block: Block, words: readonly string[], text: string): (typeof holders)[number] | undefined => {
    const routed = (document.namedIn.get(block) ?? [])
      .map((route) => byNoun.get(endpoints.get(route)?.noun ?? ''))
      .find(Boolean)
    const knowing = groupBy(
      // A state that many resources have tells none of them apart.
      words.flatMap((word) => byState.get(plainName(word))?.slice(0, 20) ?? []),
      ({ holder }) => holder,
    )
    const [best, second] = [...knowing].sort((a, b) => b[1].length - a[1].length)
    const byStates = best && best[1].length > (second?.[1].length ?? 0) ? best[0] : undefined
    const spoken = [block.section.title, block.cells.length > 0 ? text : '', ...block.labels, text]
      .map(spokenOf)
      .find(Boolean)
    return (
      (block.kind === 'entry' ? routed : undefined) ??
      byStates ??
      spoken ??
      routed ??
      best?.[0] ??
      (isIn(block, 'states') || holders.length === 1 ? otherwise : undefined)
    )
  }
  const arrowsOf = groupBy(arrows, ({ block, from, to, trigger }) =>
    holderOf(block, [...(from === 'any' ? [] : from), to], `${block.cells[0]?.text ?? ''} ${trigger}`),
  )
  const statements = statementsIn(
    document.general.filter(
      (block) =>
        block.kind !== 'heading' &&
        (isIn(block, 'states') ||
          (block.cells.length === 0 && !ELSEWHERE.some((part) => isIn(block, part)) && !document.described.has(block))),
    ),
  )
  const describedBy = new Map<unknown, (typeof holders)[number]>(
    holders.flatMap((holder) => holder.field.quotes.slice(0, 1).map((quote) => [quote, holder])),
  )
  const statementsOf = groupBy(
    statements,
    (statement) =>
      describedBy.get(statement.sentences[0]) ??
      holderOf(statement.block, saidOf(statement).match(/\w+/g) ?? [], statement.text),
  )
  return holders.flatMap((holder) => {
    const [own, said] = [arrowsOf.get(holder) ?? [], statementsOf.get(holder) ?? []]
    const states = (
      holder.field.values?.map(String) ??
      statesNamed(own, said, holder, endpointsOf(service, holder.resource, 'action'), errorCodes(document))
    ).filter((state) => wordsOf(state).length > 0)
    const spelling = new Map(states.map((state) => [plainName(state), state]))
    const spelt = (words: readonly string[]): string[] => words.flatMap((word) => spelling.get(plainName(word)) ?? [])
    const fitting = own.flatMap((arrow): Arrow[] => {
      const [[to], from] = [spelt([arrow.to]), arrow.from === 'any' ? arrow.from : spelt(arrow.from)]
      const isFirst = arrow.from !== 'any' && /^(?:new|start|none|created?|initial)$/i.test(arrow.from.join())
      return to === undefined || (from.length === 0 && arrow.from.length > 0 && !isFirst)
        ? []
        : [{ ...arrow, from, to }]
    })
    if (states.length < 2) return []
    holder.resource.fields.set(holder.field.name, holder.field)
    return [{ ...holder, states, arrows: fitting, statements: said }]
  })
}
