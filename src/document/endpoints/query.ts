import { memo } from '../../base/memo.js'
import { plainName } from '../../base/words.js'
import type { Parameter } from '../../model/declared.js'
import type { Document } from '../document.js'
import { declarationsIn } from '../fields/declarations.js'
import { fieldGroupsIn, fieldsOf, NAME } from '../fields/entries.js'
import { addFacts, type FieldFacts, type Fields } from '../fields/facts.js'
import { fieldsInProse } from '../fields/prose.js'
import { schemaOf } from '../fields/schema.js'
import { valueIn } from '../fields/values.js'
import { inputsOf } from '../resources/inputs.js'
import type { Endpoint } from '../service.js'
import { type Block, isIn } from '../text/outline.js'
import { Sentence } from '../text/sentence.js'

const ABOUT_LISTS =
  /\b(?:pag(?:e|es|ed|ing|inat\w+)|lists?|listing|listed|collections?|query|filter\w*|cursors?|sort\w*|search\w*|at a time)\b/i

const COUNTS =
  /^(?:page)?(?:limit|perpage|size|pagesize|maxresults|maxpagesize|top|take|count|max|offset|skip|start|page|pagenumber|pagenum|pageno|pageindex|number)$/
const PAGES_OR_SORTS =
  /^(?:cursor|after|before|startingafter|pagetoken|nexttoken|continuationtoken|marker|sinceid|afterid|sort|sortby|order|orderby|ordering|direction|q|search)$/
const OF_THE_REPLY = /\b(?:respon\w+|envelope|reply|returns?|contains?|holds?|looks like)\b[^.]*:?$/i

/** Matches the field that a parameter looks in, which is no parameter itself. */
const SEARCHED = /(?<=\b(?:whose|searches|against|part of) (?:in )?(?:the )?(?:`\w+` (?:and|or) )?)`(\w+)`/g

/** Matches the words that show a name such as `size` or `start` to be about paging, although a field has it too. */
const OF_PAGES = /\b(?:pag(?:e|es|ed|ing|inat\w+)|skip\w*|offset|how many|number of)\b/i
/** Matches a paging parameter with only a number in brackets after it, which is its default. */
const BARE_DEFAULT = /(?<=`(?:limit|per_?[pP]age|page_?[sS]ize)` \()(?=\d+\))/g

/** The general blocks that are about lists. */
export const listBlocksOf = memo((document: Document): readonly Block[] =>
  document.general.filter((block) => {
    const isElsewhere =
      (['errors', 'events', 'states', 'authentication', 'purpose'] as const).some((part) => isIn(block, part)) &&
      !isIn(block, 'endpoints')
    const words = [
      block.section.title,
      ...block.labels,
      block.kind === 'code' ? '' : block.text.slice(0, 1000),
      block.cells[0]?.column ?? '',
    ].join(' ')
    return (
      !isElsewhere &&
      !document.described.has(block) &&
      !(isIn(block, 'resources') && block.kind === 'entry' && !ABOUT_LISTS.test(block.section.title)) &&
      (ABOUT_LISTS.test(words) || /\bparam/i.test(words))
    )
  }),
)

/** The parameters that sentences name: `?page=2` anywhere, and a name in backticks where it is one of paging or a filter. */
function inSentences(sentences: readonly Sentence[], isField: (name: string) => boolean, isOwn = false): FieldFacts[] {
  const isUsual = (name: string): boolean => COUNTS.test(plainName(name)) || PAGES_OR_SORTS.test(plainName(name))
  return sentences.flatMap((sentence) => {
    const inQuery = new Set(
      [...sentence.plain.matchAll(new RegExp(`[?&](${NAME})(?:=|\\b)|(?<![\\w/])(${NAME})=`, 'g'))].map(
        (match) => match[1] ?? match[2],
      ),
    )
    const filters =
      /\b(?:filter\w*|narrow\w*|quer(?:y|ies)|param\w*|only those|restrict\w*|accepts|takes|supports|pag(?:ed|inated|ing|ination) (?:with|by|using|via))\b/i.test(
        sentence.plain,
      ) ||
      (isOwn && /\b(?:only|match\w*)\b/i.test(sentence.plain))
    const isParameter = (name: string): boolean =>
      inQuery.has(name) ||
      (isUsual(name) &&
        (!isField(name) || OF_PAGES.test(sentence.plain)) &&
        (plainName(name) !== 'count' ||
          /\bcount,? \(?(?:default|max|up to|(?:\w+ ){0,2}page size)/.test(sentence.plain))) ||
      (filters && (isField(name) || isField(`${name}s`) || name.includes('[') || /[a-z][_A-Z]/.test(name)))
    const said = /[`{]/.test(sentence.said) ? sentence.said : sentence.said.replace(/"(\w+)"/g, '`$1`')
    const marked = said.includes('`')
      ? said.replace(new RegExp(`\`[?&]?(${NAME})=([^\`&]*)\``, 'g'), '`$1`').replace(/`[?&]/g, '`')
      : sentence.said.replace(
          new RegExp(`[?&]?(${NAME})(?:=\\S*)?`, 'g'),
          (word, name: string, index: number, text: string) =>
            inQuery.has(name) ||
            (isParameter(name) && filters && !/\b(?:a|the|per|each|first|last|next)\s$/i.test(text.slice(0, index)))
              ? `\`${name}\``
              : word,
        )
    const copy = new Sentence(marked.replace(SEARCHED, '$1').replace(BARE_DEFAULT, 'default '), sentence.line)
    const found = fieldsInProse([copy], (name) =>
      isParameter(name) ? (COUNTS.test(plainName(name)) && !isField(name) ? { type: 'integer' } : {}) : undefined,
    )
    if (found.length > 0 && !copy.hasUnreadRule) sentence.settle()
    const unnamed = [...inQuery].flatMap((name) => (name === undefined ? [] : [{ name, about: '', quotes: [] }]))
    return [...found, ...unnamed].map((facts) => ({ ...facts, quotes: [sentence] }))
  })
}

const generalParameters = memo((document: Document): { tabled: FieldFacts[]; sentences: Sentence[] } => {
  const blocks = listBlocksOf(document).filter((block) => !document.namedIn.has(block) || block.kind === 'text')
  const groups = fieldGroupsIn(blocks).filter(
    ({ first }) =>
      /param|filter/.test(first.cells[0]?.column ?? '') ||
      !OF_THE_REPLY.test(first.labels[0] ?? '') ||
      /param/i.test(first.labels[0] ?? ''),
  )
  const inGroups = new Set(groups.flatMap(({ entries }) => entries))
  return {
    tabled: [
      ...groups.map(({ entries }) => fieldsOf(entries, document.below)),
      ...declarationsIn(document.general).flatMap(({ name = '', fields }) =>
        /Query|Filter|List\w*Params/.test(name) ? [fields] : [],
      ),
    ].flatMap((fields) => [...fields.values()]),
    sentences: blocks
      .filter((block) => !inGroups.has(block))
      .flatMap(({ sentences }) => sentences)
      .slice(0, 200),
  }
})

/** A list's query parameters: its own, and those that the document gives for every list. */
export function queryOf(document: Document, { route, resource }: Endpoint): Fields {
  const query: Fields = new Map()
  const names = new Set([...resource.fields.keys()].map(plainName))
  const isField = (name: string): boolean => names.has(plainName(name))
  const { tabled, sentences } = generalParameters(document)
  const own = inputsOf(document)(route).query
  const described = new Set([...own.values()].flatMap(({ quotes }) => quotes.flatMap((quote) => quote.sentences ?? [])))
  const inColumn = route.blocks
    .flatMap(({ cells }) => cells.filter(({ column }) => /quer|param|filter/.test(column)))
    .flatMap(({ sentences }) => sentences.map(({ said, line }) => new Sentence(`Query: ${said}`, line)))
  const inAddress = [...route.query].map(
    ([name, value]): FieldFacts => ({ name, example: valueIn(value), about: '', quotes: [route.quote] }),
  )
  const all = [
    ...own.values(),
    ...inSentences([...route.sentences.filter((sentence) => !described.has(sentence)), ...inColumn], isField, true),
    ...inAddress,
    ...tabled,
    ...inSentences(sentences, isField),
  ]
  for (const facts of all) addFacts(query, facts)
  return query
}

/**
 * Converts a field's facts to a parameter for the rules of `infer`. They tell a count from a cursor by its type, which
 * prose often leaves out, so one is supplied.
 */
export function asParameter(facts: FieldFacts, field: FieldFacts | undefined): Parameter {
  const { name, about } = facts
  const isToken = /\b(?:cursor|token|opaque)\b/i.test(about) && facts.type === 'string'
  const isCount =
    COUNTS.test(plainName(name)) && !isToken && (!field || OF_PAGES.test(about) || typeof facts.fallback === 'number')
  const isBoolean = field?.type === 'boolean' || /\btrue\b.*\bfalse\b/.test(about)
  const type = isCount
    ? 'integer'
    : isBoolean
      ? 'boolean'
      : (facts.type ?? (/^m(?:in|ax)|m(?:in|ax)$/i.test(name) ? 'number' : 'string'))
  const list = facts.list || /\bcomma[ -]separated|\brepeat/i.test(about)
  const schema = schemaOf({ ...facts, type, list, values: isBoolean ? undefined : facts.values })
  const at = { file: '', line: facts.quotes[0]?.line ?? 1, column: 1 }
  return {
    name,
    in: 'query',
    required: false,
    schema,
    style: 'form',
    explode: true,
    allowEmptyValue: false,
    examples: [],
    deprecated: false,
    description: about,
    at,
  }
}
