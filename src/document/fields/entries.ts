import { groupBy } from '../../base/group-by.js'
import { memo } from '../../base/memo.js'
import { type Block, type Cell, cellUnder } from '../text/outline.js'
import { isLabel } from '../text/piece.js'
import { type Quote, type Sentence, tickedIn, withoutTicks } from '../text/sentence.js'
import { readDescription } from './description.js'
import { addFacts, type FieldFacts, type Fields, type TypeFacts } from './facts.js'
import { typeIn, typeInClauses } from './type-words.js'
import { Description } from './unread-words.js'
import { listedValues, valueIn } from './values.js'

export const NAME = String.raw`[A-Za-z_$@][\w$@]*(?:[.-]\w+|\[[\w-]*\])*`

const NAME_COLUMN =
  /^(?:(?:json|api|wire|field|query|request|body|form|path|url) )?(?:fields?|names?|attributes?|propert(?:y|ies)|keys?|param(?:eter)?s?|members?|columns?|elements?|arguments?|options?|filters?)(?: name)?$/
const OTHER_TABLE = /^(?:from|to|method|status|http.*|code|event.*|limit|role|scope|state|version)$/
const ONE_NAME = String.raw`\x60?\??${NAME}[=?*]?\x60?\*?`
const HEAD = new RegExp(
  String.raw`^(${ONE_NAME}(?:(?:(?:, (?:and )?| and )(?=\x60|\w+[_A-Z])| ?\/ ?)${ONE_NAME})*)(?=$|\s*[(\[:=,—–]|\s-+\s|(?<=\x60)\s|\s+(?:string|int|bool|number|required|optional)|\s\x60)`,
)

/** Matches a word that opens a remark in notes or minutes, and so names no field. */
const OPENS_A_REMARK = /^(?:Decision|Decided|Agreed|Question|Answer|Todo|Good|Bad|Why|Warning|Tip|Important|Caveat)$/
const YES = /^(?:y|yes|true|required|req|r|m|mandatory|always|x|1(?:\.\.1)?|[✓✔✅☑●•*])\uFE0F?(?:$|\W)/iu
const NO = /^(?:n|no|false|optional|opt|o|0\.\.1|[✗✘❌])\uFE0F?(?:$|\W)/iu
const EMPTY = /^(?:[-–—]*|n\/a|none)$/i

/** Rewords a table cell as a field's description would put it. */
function wordsFor({ column, text }: Cell): string {
  const plain = withoutTicks(text)
  const said = (yes: string, no = ''): string =>
    YES.test(plain) && !/\b(?:if|when|unless)\b/.test(plain)
      ? `${yes}, ${text}`
      : NO.test(plain)
        ? `${no}, ${text}`
        : text
  if (/^(?:on )?create$/.test(column) && /^[-–—]$/.test(plain)) return 'read-only'
  if (EMPTY.test(plain) || (/^(?:on )?(?:update|patch)$/.test(column) && /^optional$/i.test(plain))) return ''
  if (/^[01]\.\.[1n*]$/.test(plain) && !/range|values|length/.test(column))
    return plain.startsWith('1') ? 'required' : 'optional'
  if (/^(?:blank|empty|may be (?:blank|empty))/.test(column)) return said('optional', 'required')
  // Beside M for mandatory, R stands for read-only.
  if (/^m\/o\/\w|^m\/r\/o/.test(column) && /^r$/i.test(plain)) return 'read-only'
  if (/^(?:req|mandatory|presence|m\/[or]|r\/o|use$|usage$|obligation|cardinality|on create|create$)/.test(column))
    return /^(?:server|auto|system|generated|ro|s|output)\b/i.test(plain) ? 'read-only' : said('required', 'optional')
  if (/^optional/.test(column)) return said('optional', 'required')
  if (/^(?:read[ -]?only|unique|null(?:able)?|immutable)/.test(column))
    return said(column.replace(/^null\W*$/, 'nullable'))
  if (/^(?:writ(?:e)?able|settable|input)/.test(column)) return said('', 'read-only')
  if (/^(?:editable|mutable|updatable|on update)/.test(column)) return said('', 'immutable')
  if (
    /^(?:set by|source|owner|access|mode|origin|who)/.test(column) &&
    /^(?:server|service|system|r|ro|read|out)$/i.test(plain)
  )
    return 'read-only'
  if (/^(?:who (?:sets|supplies|provides)|(?:set|supplied|provided|assigned) by)/.test(column))
    return /\b(?:client|caller|you|user|request|both|either|customer|consumer|partner)\b|[(,]/i.test(plain)
      ? text
      : 'read-only'
  if (/^default/.test(column)) return /^(?:required|optional)$/i.test(plain) ? plain : `default: ${text}`
  if (/^(?:min|max)/.test(column)) return `${column.slice(0, 3)} ${text}`
  if (/^(?:length|size)/.test(column) && /^\d+$/.test(plain)) return `max ${plain}`
  if (/^(?:example|sample)/.test(column)) return `e.g. \`${plain}\``
  return /values|enum|options|choices/.test(column) && listedValues(text, true) ? `one of ${text}` : text
}

/** The facts in the words about one field. `typed` is what a column or a declaration says of its type. */
export function factsFrom(
  name: string,
  words: string,
  sentences: readonly Sentence[],
  quote: Quote,
  typed?: TypeFacts,
): FieldFacts {
  const type = typed ?? typeInClauses(words)
  const facts: FieldFacts = { ...type, name, about: withoutTicks(words), quotes: [quote] }
  if (facts.type === undefined && !facts.named && /[a-z](?:_at|At)$/.test(name))
    Object.assign(facts, { type: 'string', format: 'date-time' })
  readDescription(facts, new Description(words, sentences))
  return facts
}

/** The cell of a row that has the field's name. Where a label for people stands before it, it is the one in backticks. */
function nameCellOf(block: Block): Cell | undefined {
  const [first, second] = block.cells
  const titled = cellUnder(block, NAME_COLUMN) ?? (OTHER_TABLE.test(first?.column ?? '') ? undefined : first)
  const isLabelled =
    titled === first &&
    /^\p{Lu}\p{Ll}[\w ]*$/u.test(first?.text ?? '') &&
    /\b(?:name|key|field|json|api)\b/.test(second?.column ?? '')
  return isLabelled && /^`?[a-z]\w*`?$/.test(second?.text ?? '') ? second : titled
}

/** The fields that a row or an item describes: one, or several that share their words. */
export const fieldsInEntry = memo((block: Block): FieldFacts[] => {
  const { cells, sentences } = block
  const nameCell = nameCellOf(block)
  if (cells.length > 0 && !nameCell) return []
  const text = (nameCell?.text ?? block.text)
    .replace(/\s+/g, ' ')
    .replace(/^[↳└─»>+ -]+/, '')
    .replace(/^\p{Lu}[\w -]{0,40} \((`[a-z_]\w*`)\)/u, '$1')
    .replace(/^(an?|the)((?: [\w-]+){0,2}) (`\w+`)/i, '$3 $1$2')
    .slice(0, 2000)
  const head = HEAD.exec(text)?.[1]
  const isProse =
    head !== undefined &&
    !nameCell?.column &&
    !head.includes('`') &&
    /^\p{Lu}\p{Ll}+$/u.test(head) &&
    ((/^ (?:`|optional \w|required \w)/.test(text.slice(head.length)) && !typeIn(tickedIn(text)[0] ?? '').type) ||
      ((isLabel(head) || OPENS_A_REMARK.test(head)) && !typeInClauses(text.slice(head.length)).type))
  // "body: `{…}`" introduces an example, and "Payload: the JSON of the page" stands for all the fields.
  const isWholeBody =
    /^`?(?:body|payload|request|response)\b.{0,30}(?:`?\{|\bJSON\b)/i.test(block.text) ||
    /^`?payload\b.*\bJSON rep/i.test(block.text)
  if (head === undefined || isProse || isWholeBody || /^(?:GET|POST|PUT|PATCH|DELETE)\b/.test(withoutTicks(head)))
    return []
  const typeCell = cellUnder(block, /^(?:\w+ )?type|^(?:kind|class)$/)
  const others = cells.filter(
    (cell) => cell !== nameCell && !/^(?:in|location|where|resource|object|#)$/.test(cell.column),
  )
  const marks = /\?`?$/.test(head) ? 'optional' : /\*`?$/.test(head) ? 'required' : ''
  const rest = text
    .slice(head.length)
    .replace(
      /^: (`[^`]*`|[\w.-]+) (?=\((?:string|number|integer|boolean|enum|array|object|required|optional))/,
      (_, value: string) => (/, default\)/.test(text) ? `default: ${value}, ` : `e.g. ${value} `),
    )
  const inType = (cell: Cell): string =>
    cell === typeCell ? cell.text.replace(/(?<=char|string)\((\d+)\)/i, ', max $1') : wordsFor(cell)
  const words = [marks, rest, ...others.map(inType)].filter(Boolean).join('; ')
  const typed = typeCell && { ...typeIn(typeCell.text) }
  const names =
    withoutTicks(head)
      .match(new RegExp(NAME, 'g'))
      ?.filter((name) => name !== 'and') ?? []
  for (const cell of others)
    if (/^(?:req|mandatory|default|optional|min|max)/.test(cell.column))
      cell.sentences[0]?.crossOut(cell.text.split(' ')[0] ?? '')
  return names.map((name) => factsFrom(name, words, sentences, block, typed))
})

/** Puts `address.city` and `lines[].sku` among the members of their holders. */
function addNested(fields: Fields, facts: FieldFacts): void {
  const [, outer, brackets, inner] = /^([^.[]+)(\[\])?(?:\.|\[)(.+)$/.exec(facts.name) ?? []
  if (outer === undefined || inner === undefined || inner === ']') {
    const name = facts.name.replace(/\[\]$/, '')
    addFacts(fields, name === facts.name ? facts : { ...facts, name, list: true })
    return
  }
  addFacts(fields, {
    name: outer,
    about: '',
    quotes: facts.quotes,
    type: 'object',
    list: brackets ? true : undefined,
    members: new Map(),
  })
  addNested(fields.get(outer)?.members ?? new Map(), { ...facts, name: inner.replace(/\]/, '') })
}

/** A list or a table of fields or parameters. */
export interface FieldGroup {
  readonly first: Block
  readonly entries: readonly Block[]
  /** Whether its entries have types, or its columns are those of fields. */
  readonly isTyped: boolean
}

/** The lists and tables among `blocks` most of whose entries start with a name. */
export function fieldGroupsIn(blocks: readonly Block[]): FieldGroup[] {
  const groups = groupBy(
    blocks.filter(({ kind }) => kind === 'entry'),
    ({ group }) => group,
  )
  return [...groups.values()].flatMap((all) => {
    const entries = all.filter((block) => fieldsInEntry(block).length > 0)
    const [first] = entries
    const isMember = first?.parent !== undefined && fieldsInEntry(first.parent).length > 0
    if (!first || isMember || entries.length * 2 <= all.length) return []
    const typed = entries
      .flatMap(fieldsInEntry)
      .filter(
        ({ name, type, list, required, readOnly, fallback }) =>
          type ?? list ?? (required ?? (isLabel(name) ? undefined : (readOnly ?? fallback))) !== undefined,
      )
    return [
      { first, entries, isTyped: typed.length * 2 >= entries.length || cellUnder(first, NAME_COLUMN) !== undefined },
    ]
  })
}

/** The fields of a group. Items below a field are its members, or else its values. */
export function fieldsOf(entries: readonly Block[], below: (block: Block) => readonly Block[]): Fields {
  const fields: Fields = new Map()
  for (const entry of entries) {
    for (const own of fieldsInEntry(entry)) {
      const facts = { ...own }
      const inner = below(entry)
      if (inner.length > 0 && (facts.type === 'object' || (facts.list && !facts.type)))
        facts.members = fieldsOf(inner, below)
      else {
        // API Blueprint lists an enum's values one level further down, below "Members".
        const lists = inner
          .filter(({ text }) => LABELS_VALUES.test(text))
          .map(below)
          .filter(({ length }) => length > 0)
        for (const items of [inner.filter((item) => !lists.includes(below(item))), ...lists])
          if (items.length > 0) readItemsBelow(facts, items, lists.includes(items) || /\(enum\b/.test(entry.text))
      }
      addNested(fields, facts)
    }
  }
  return fields
}

const LABELS_VALUES = /^(?:members|(?:allowed |possible |valid )?values|one of|options|enum):?$/i

function readItemsBelow(facts: FieldFacts, items: readonly Block[], areValues: boolean): void {
  const values = items.map(({ text }) =>
    text.startsWith('`') ? tickedIn(text)[0] : areValues ? /^[\w.-]+/.exec(text)?.[0] : undefined,
  )
  if (values.length > 1 && values.every((value) => value !== undefined)) facts.values ??= values.map(valueIn)
  else {
    const words = items.map(({ text }) => text).join('; ')
    const more = factsFrom(
      facts.name,
      words,
      items.flatMap(({ sentences }) => sentences),
      items[0] as Block,
      facts.type ? facts : undefined,
    )
    Object.assign(facts, Object.fromEntries(Object.entries(more).filter(([, value]) => value !== undefined)), {
      quotes: facts.quotes,
    })
  }
}
