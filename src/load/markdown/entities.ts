import { tidy } from './source.js'

/** Those that converters write for the characters which mean something in a cell. */
const NAMED = new Map(
  Object.entries({
    ...{ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", vert: '|', nbsp: ' ' },
    ...{ ndash: '–', mdash: '—', minus: '−', hellip: '…', le: '≤', ge: '≥', check: '✓' },
    ...{ lsquo: '‘', rsquo: '’', ldquo: '“', rdquo: '”' },
  }),
)

/** As in CommonMark: `&amp;`, `&#233;` or `&#xE9;`. */
export const ENTITY = new RegExp(`&(?<entity>${[...NAMED.keys()].join('|')}|#\\d{1,7}|#[xX][\\da-fA-F]{1,6});`)

/** What an entity stands for, read as if it had been typed. */
export function characterFor(entity: string): string {
  const named = NAMED.get(entity)
  if (named !== undefined) return named
  const code = Number(entity.replace('#', '0'))
  const isCharacter = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)
  return isCharacter ? tidy(String.fromCodePoint(code)).replace(/\s/, ' ') : '\uFFFD'
}
