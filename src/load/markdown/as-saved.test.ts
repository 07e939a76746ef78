import { describe, expect, test } from 'vitest'
import { edited, load, meaning, ORDERS, ROOMS } from '../../../test/support/markdown.js'

const rows = (change) => (text) => text.replace(/^\|.*$/gm, change)
const headings = (change) => (text) => text.replace(/^(#+) (.*)$/gm, (_, hashes, title) => change(hashes.length, title))
const isDelimiter = (row) => /^\| -{2}/.test(row)

const WAYS = {
  'with CRLF and a byte-order mark': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  unaligned: rows((row) => row.replace(/ *(?<!\\)\| */g, '|')),
  'padded with tabs': rows((row) => row.replace(/ +\|/g, '\t|')),
  'with non-breaking spaces': (text) => text.replaceAll(' ', '\u00A0'),
  'with zero-width spaces': (text) => text.replaceAll('| ', '| \u200B'),
  'with curly quotes': (text) => text.replace(/'([\w.]+)'/g, '‘$1’').replace(/"([^"\n]*)"/g, '“$1”'),
  'without outer pipes': rows((row) => row.slice(1, -1).trim()),
  'without closing pipes': rows((row) => (/\| +\|$/.test(row) ? row : row.slice(0, -1))),
  'with aligned columns': rows((row) => (isDelimiter(row) ? row.replace(/ -+ /g, ':-:') : row)),
  'without delimiter rows': (text) => text.replace(/^\| -{2}.*\n/gm, ''),
  'with tables indented': rows((row) => `    ${row}`),
  'with tables quoted': rows((row) => `> ${row}`),
  'with no blank lines': (text) => text.replace(/\n+/g, '\n'),
  'double-spaced': (text) => text.replaceAll('\n', '\n\n'),
  'with tables pasted from a spreadsheet': (text) =>
    rows((row) =>
      row
        .slice(1, -1)
        .replace(/ *(?<!\\)\| */g, '\t')
        .replaceAll('\\|', '|')
        .replace(/^ +| +$/g, ''),
    )(text.replace(/^\| -{2}.*\n/gm, '')),
  'with bare pipes in backticks': (text) => text.replaceAll('\\|', '|'),
  'without backticks': rows((row) => row.replaceAll('`', '')),
  'with every cell in backticks': rows((row) =>
    isDelimiter(row)
      ? row
      : row.replace(/(?<=\| )([^|`\s][^|`]*?)(?= +\|)/g, (cell, _, index) =>
          cell === 'not shown' || row[index - 3] === '\\' ? cell : `\`${cell}\``,
        ),
  ),
  'with the first column in bold': rows((row) => row.replace(/^\| (\w[^|]*?) +\|/, '| **$1** |')),
  'with dashes in empty cells': rows((row) => row.replace(/\| +(?=\|)/g, '| — ')),
  'with a line for each state and role': rows((row) => row.replace(/(draft|clerk), /g, '$1<br>')),
  'with entities in empty cells': rows((row) => row.replace(/\| +(?=\|)/g, '| &mdash; ')),
  'with escaped underscores': rows((row) =>
    row.replace(/`[^`]*`|\$\{[^}]*\}|_/g, (token) => (token === '_' ? '\\_' : token)),
  ),
  'with columns in reverse': rows((row) =>
    row
      .split(/(?<!\\)\|/)
      .reverse()
      .join('|'),
  ),
  'with :id for {id}': rows((row) => row.replace(/\/\{(\w+)\}/g, '/:$1')),
  'with other spellings': (text) =>
    text
      .replace(/\| integer /g, '| int ')
      .replace(/\| yes /g, '| ✓ ')
      .replace('list of Line', 'Line[]')
      .replace(/\| boolean /g, '| bool '),
  'with headings a level down': headings((level, title) => `${'#'.repeat(level + 1)} ${title}`),
  'with headings a level up': headings((level, title) => `${'#'.repeat(Math.max(1, level - 1))} ${title}`),
  'with all headings on one level': headings((_, title) => `## ${title}`),
  'with underlined headings': headings((level, title) =>
    level < 3 ? `${title}\n${(level === 1 ? '=' : '-').repeat(9)}` : `### ${title}`,
  ),
  'with plain lines for the parts': headings((level, title) => (level === 2 ? title : `${'#'.repeat(level)} ${title}`)),
  'with parts unnumbered, in capitals': headings(
    (level, title) => `${'#'.repeat(level)} ${level === 2 ? title.slice(3).toUpperCase() : title}`,
  ),
  'with more in the titles': headings(
    (level, title) => `${'#'.repeat(level)} ${title}${level === 2 ? ' (draft) ✅' : ''}`,
  ),
  'with the parts in reverse': (text) => {
    const [title, ...parts] = text.split(/^(?=## )/m)
    return [title, ...parts.reverse()].join('\n')
  },
  'under front matter': (text) => `---\ntitle: x\ntags: [a]\n---\n${text}`,
  'under a table of contents': (text) =>
    text.replace('\n\n', '\n\n1. What the service does\n2. [Endpoints](#endpoints)\n\n'),
  'with comments': (text) =>
    text
      .replace(/^\| GET /m, '<!-- | GET | /old | list Old |\n## 5. Authentication -->\n$&')
      .replace('| id ', '| id <!-- key -->'),
  'with a diagram': (text) => text.replace('## 4.', '```mermaid\ngraph LR\na -->|x| b\n## c\n```\n\n$&'),
  'with rules between the parts': (text) => text.replace(/^## /gm, '---\n\n## '),
  'with an appendix': (text) => `${text}\n## Appendix\n\nSome history.\n`,
  'inside one code block': (text) => `\`\`\`\`markdown\n${text}\`\`\`\`\n`,
}

describe.each([
  ['Orders', ORDERS],
  ['Rooms', ROOMS],
])('%s means the same', (_, text) => {
  const clean = meaning(text)
  test.each(Object.entries(WAYS))('%s', (_, change) => {
    expect(meaning(change(text))).toEqual(clean)
  })
})

test('names may be in any language, composed or not', () => {
  const text = edited(ORDERS, [/Customer/g, 'Kundé'], [/\btier\b/g, '等級'], [/\bplace\b/g, 'оформить'])
  const contract = meaning(text)
  expect(Object.keys(contract.shapes.Kundé.fields)).toContain('等級')
  expect(contract.endpoints[11].does).toEqual({ kind: 'move', move: 'оформить', resource: 'Order' })
  expect(meaning(text.normalize('NFD'))).toEqual(contract)
})

const allowed = (type, cell) =>
  meaning(`## 2. Resources\n### A\n| Field | Type | Allowed values |\n| a | ${type} | ${cell} |\n`).shapes.A.fields.a
    .schema

test.each([
  ['integer', '1,000', { enum: [1000] }],
  ['integer', '500, 1,000, 2,500, -1,000,000', { enum: [500, 1000, 2500, -1_000_000] }],
  ['number', '0.5, 1,000.5', { enum: [0.5, 1000.5] }],
  ['integer', '1,2,30,4000', { enum: [1, 2, 30, 4000] }],
  ['integer', '200, 404', { enum: [200, 404] }],
  ['integer', '1..1,000', { minimum: 1, maximum: 1000 }],
  ['number', '0..1.125', { minimum: 0, maximum: 1.125 }],
  ['string', '1,000..2,500', { minLength: 1000, maxLength: 2500 }],
  ['string', '"1,000+", 001,002', { enum: ['1,000+', '001', '002'] }],
  ['string', '&#128512;, &#x1F44D;, caf&#233;, a&#160;b', { enum: ['😀', '👍', 'café', 'a b'] }],
  ['string', '&#0;a, &#xD800;b, &#1114112;c, `"&#65;"`', { enum: ['\uFFFDa', '\uFFFDb', '\uFFFDc', '&#65;'] }],
  ['string', 'cat<br>guinea pig,<br/>dog<br>', { enum: ['cat', 'guinea pig', 'dog'] }],
  ['string', '1..9;<br>/a/', { minLength: 1, pattern: 'a' }],
  ['string', '<code>cat</code>, <b>dog</b>', { enum: ['cat', 'dog'] }],
  ['string', '`free text`', { enum: ['free text'] }],
  ['string', 'bed and board, "salt and pepper"', { enum: ['bed and board', 'salt and pepper'] }],
  ['string', 'Dr., Prof.', { enum: ['Dr.', 'Prof.'] }],
  ['string', '&ldquo;a, b&rdquo;, c&ndash;d', { enum: ['a, b', 'c–d'] }],
])('a field of the type %s may allow %s', (type, cell, schema) => {
  expect(allowed(type, cell)).toMatchObject(schema)
})

test('a resource, or the service, may have the name of a part', () => {
  const contract = meaning(edited(ORDERS, ['# Orders', '# Limits'], [/\bCustomer\b/g, 'Events']))
  expect([contract.title, Object.keys(contract.shapes)[0], contract.events.rules.length]).toEqual([
    'Limits',
    'Events',
    4,
  ])
})

test('a field may have a name that JavaScript uses', () => {
  const { contract } = load(edited(ROOMS, ['| labels |', '| __proto__ |'], ['| display_name |', '| constructor |']))
  expect(contract.shapes.get('Booking').fields.has('__proto__')).toBe(true)
  expect(contract.shapes.get('Profile').fields.has('constructor')).toBe(true)
})

test.each([
  ['', 'open'],
  ['Not shown.', 'open'],
  ['_TBD_', 'open'],
  ['Keys and roles: not yet decided.', 'open'],
  ['| Scheme | Kind |\n| - | - |', 'open'],
  ['None.', 'none'],
  ['**None.** It is public.', 'none'],
  ['None of the callers may skip it.', 'unread'],
  ['Callers send a key.', 'unread'],
])('a part that says "%s" is %s', (text, state) => {
  expect(load(`## 5. Authentication\n\n${text}\n`).contract.parts.authentication.state).toBe(state)
})
