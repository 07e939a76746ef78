import { describe, expect, test } from 'vitest'
import { notesOn } from '../../test/support/document.js'
import { loadDocument } from './load-document.js'

const BOOK = '# Books\n\n## Book\n\n- `id`: integer, set by the server\n- `title`: string, required\n'
const CALLS = '\n## Calls\n\n- `POST /books` creates one.\n- `GET /books/{id}`\n'
const STATUS = '- `status`: `draft`, `checked` or `live`. Starts as `draft`.\n'

const endpointsIn = (text) => Object.keys(notesOn(text)).filter((subject) => /^[A-Z]+ \/[^?]*$/.test(subject))

describe('a field', () => {
  test.each([
    ['string. Cannot be left out.', 'string; required'],
    ['string, a limit of 40 characters', 'string; ..40'],
    ['integer in [1, 10]', 'integer; 1..10'],
    ['integer, maximum 10k', 'integer'],
    ['how many seats, 1 to 8. One if left out.', 'integer; 1..8; default 1'],
    ['bool = false', 'boolean; default false'],
    ['boolean, off by default', 'boolean; default false'],
    ['indoor or outdoor, default indoor', 'string; indoor, outdoor; default indoor'],
    ['`a`, `b` or `c`; `b` if you say nothing', 'string; a, b, c; default b'],
    ['`a` unless specified; may also be `b` or `c`', 'string; a, b, c; default a'],
    ['string, [a-z_]+', 'string; /^(?:[a-z_]+)$/'],
    ['string. Two capital letters then six digits.', 'string; /^[A-Z]{2}[0-9]{6}$/'],
    ['string, must not match an existing book', 'string; unique'],
    ['string, the name or title', 'string'],
    ['string, 10 or 13 digits', 'string; /^(?:\\d{10}|\\d{13})$/'],
    ['string, E.164', 'string; /^\\+[1-9]\\d{1,14}$/'],
  ])('"%s" is read as %s', (words, reading) => {
    expect(notesOn(`${BOOK}- \`x\`: ${words}\n${CALLS}`)['Book.x']).toBe(reading)
  })

  test.each([
    ['If `page_count` is over 900, the answer is 400.', 'integer; ..900'],
    ['If `page_count` is missing, you get a 422.', 'integer; required'],
    ['The page count must be at least 1.', 'integer; 1..'],
    ['When a book is printed, the page count must be at least 1.', 'integer'],
  ])('the remark "%s" leaves it as %s', (remark, reading) => {
    expect(notesOn(`${BOOK}- \`page_count\`: integer\n\n${remark}\n${CALLS}`)['Book.page_count']).toBe(reading)
  })

  test.each([
    ['There cannot be two books with the same title and shelf.', true],
    ['Only one open book per shelf may have a given title.', false],
  ])('"%s" makes a pair unique: %s', (remark, isUnique) => {
    const notes = notesOn(`${BOOK}- \`shelf\`: string\n\n${remark}\n${CALLS}`)
    expect(notes['Book.title'].includes('other.shelf == self.shelf')).toBe(isUnique)
  })

  test('variables of the environment are no fields', () => {
    const table = '# Books\n\n| Name | Default |\n|---|---|\n| `PORT` | 80 |\n| `API_TOKEN` | |\n| `DB_PATH` | |\n'
    expect(notesOn(table + CALLS)).not.toHaveProperty(['Book.PORT'])
  })
})

test.each([
  ['Python', '```python\nclass Book(BaseModel):\n    title: str = Field(max_length=80)\n    pages: int = 100\n```'],
  ['Go', '```go\ntype Book struct {\n  Title string `json:"title" validate:"required,max=80"`\n}\n```'],
  ['Zod', '```ts\nconst Book = z.object({\n  title: z.string().max(80),\n})\n```'],
  ['Prisma', '```prisma\nmodel Book {\n  title String // at most 80 characters\n}\n```'],
  ['GraphQL', '```graphql\ntype Book {\n  title: String! # at most 80 characters\n}\n```'],
  ['a sentence', 'Each book has a title (required, up to 80 characters) and an author.'],
  [
    'AsciiDoc',
    '= Books\n\n== Book\n\n|===\n|Field |Type |Notes\n\n|title\n|string\n|Required, max 80\n|===\n\n== Calls',
  ],
  ['wiki markup', 'h2. Book\n\n||Field||Type||Notes||\n|title|string|Required, max 80|\n\nh2. Calls'],
  [
    'reStructuredText',
    'Book\n----\n\n.. list-table::\n\n   * - Field\n     - Notes\n   * - ``title``\n     - string, required, max 80\n',
  ],
  ['HTML', '<h2>Book</h2>\n<ul>\n<li><code>title</code> (string, required, max 80)</li>\n</ul>\n<h2>Calls</h2>'],
])('a model is read from %s', (_, model) => {
  expect(notesOn(`${model}\n\n* \`POST /books\`\n* \`GET /books/{id}\`\n`)['Book.title']).toBe('string; required; ..80')
})

test.each([
  ['| Path | GET | POST |\n|---|---|---|\n| /books | – | create |', ['POST /books']],
  ['```\n/books\n  GET   list\n  POST  create\n```', ['GET /books', 'POST /books']],
  ["```js\napp.post('/books', add)\napp.get('/books/:id', read)\n```", ['POST /books', 'GET /books/{id}']],
  ['- `POST /books/{id}/lend|keep`', ['POST /books/{id}/lend', 'POST /books/{id}/keep']],
  ['- `POST /books/{id}/lend` and `/keep`', ['POST /books/{id}/lend', 'POST /books/{id}/keep']],
  ['```gherkin\nScenario: add\n  When I POST /books\n  Then I get 201\n```', ['POST /books']],
])('the endpoints of %j are found', (text, endpoints) => {
  expect(endpointsIn(`${BOOK}\n## Calls\n\n${text}\n`)).toEqual(endpoints)
})

describe('states', () => {
  const withSection = (title, words) => notesOn(`${BOOK}${STATUS}${CALLS}\n### ${title}\n\n${words}\n`)

  test.each([
    '`draft` → `checked`',
    'Requires status `draft`. Result: `checked`.',
    'Makes a draft book `checked`.',
    'Works from anywhere except `live` and makes it `checked`.',
  ])('"%s" gives its action a move', (words) => {
    expect(withSection('POST /books/{id}/submit', words)['submit Book']).toBe('from draft; to checked')
  })

  test('a target that only stands last is a guess', () => {
    const notes = withSection('POST /books/{id}/submit', 'Sends a `draft` book for review (`checked`).')
    expect(notes['submit Book']).toMatch(/^from draft \| guess: to checked/)
  })

  test.each([
    ['A book that has left `draft` can no longer be deleted.', "self.status == 'draft'"],
    ['A book that is not `draft` cannot be deleted.', "self.status == 'draft'"],
    ['A `live` book has to be `checked` before it can be deleted.', "self.status in ['draft', 'checked']"],
    ['Removes it whatever its status. Live books are not removed automatically.', undefined],
  ])('"%s" allows a delete only if %s', (words, guard) => {
    expect(/only if ([^;]*)/.exec(withSection('DELETE /books/{id}', words)['DELETE /books/{id}'])?.[1]).toBe(guard)
  })

  test('states are found where no field lists them', () => {
    const notes = notesOn(`${BOOK}${CALLS}- \`POST /books/{id}/lend\`\n\n## Status\n\nshelved --lend--> out\n`)
    expect(notes['lend Book']).toBe('from shelved; to out')
    expect(notes['Book.status']).toContain('guess')
  })
})

test.each([
  ['Alphabetically by title.', 'title'],
  ['order: due_date desc', '-due_date'],
  ['Books come back by due date, earliest first.', 'due_date'],
  ['Dearest first.', '-price'],
  ['Books are returned filtered by title.', undefined],
])('"%s" sorts a list by %s', (words, order) => {
  const notes = notesOn(`${BOOK}- \`price\`: number\n- \`due_date\`: date\n${CALLS}\n### GET /books\n\n${words}\n`)
  expect(/default (-?\w+)/.exec(notes['GET /books?_sort'] ?? '')?.[1]).toBe(order)
})

test.each([
  '`bad_input` (400) · `title_taken` (409) · `bad_state` (409)',
  'The code is `bad_input` for a 400, and `title_taken` or `bad_state` for a 409.',
  '- 400: `bad_input`\n- 409: `title_taken` if it is in use, `bad_state` if the book is live',
  '| HTTP | Codes |\n|---|---|\n| 400 | bad_input |\n| 409 | title_taken / bad_state |',
])('each error has its own code in %j', (errors) => {
  const notes = notesOn(`${BOOK}${STATUS}${CALLS}- \`POST /books/{id}/check\`\n\n## Errors\n\n${errors}\n`)
  expect([notes.invalid, notes.duplicate, notes['illegal move']]).toEqual([
    'status 400; code bad_input',
    'status 409; code title_taken',
    'status 409; code bad_state',
  ])
})

describe('two fields', () => {
  test.each([
    ['Must be later than', '>'],
    ['On or after', '>='],
    ['Cannot be before', '>='],
    ['Must not be on or before', '>'],
    ['Never after', '<='],
  ])('"%s" compares them with %s', (words, operator) => {
    const notes = notesOn(`${BOOK}- \`lent_on\`: date\n- \`due_on\`: date. ${words} \`lent_on\`.\n${CALLS}`)
    expect(notes['Book.due_on']).toContain(`self.due_on ${operator} self.lent_on`)
  })
})

describe('an action', () => {
  const notes = notesOn(
    `${BOOK}- \`status\`: \`draft\`, \`checked\` or \`refused\`. Starts as \`draft\`.
- \`seen_at\`: timestamp, set on check
${CALLS}- \`POST /books/{id}/check\`\n- \`POST /books/{id}/refuse\`\n- \`DELETE /books/{id}\`

## States

\`check\` moves it from \`draft\` to \`checked\`. \`refuse\` moves it from \`checked\` to \`refused\`.

DELETE only works on a \`draft\` book.
`,
  )

  test('may be called "refuse"', () => expect(notes['refuse Book']).toBe('from checked; to refused'))

  test('sets a time that names it', () => expect(notes['check Book']).toContain('sets seen_at = now'))

  test('may be named by its method alone', () =>
    expect(notes['DELETE /books/{id}']).toContain("only if self.status == 'draft'"))
})

describe('a list', () => {
  const sortedBy = (values) => `${BOOK}${CALLS}\n### GET /books\n\n- \`sort\`: ${values}\n`

  test('sorts by a field', () => {
    expect(notesOn(sortedBy('`title` or `-title`'))['GET /books?sort']).toBe('field title; sort by')
  })

  test('does not refuse the names of whole orders, and says that it ignores them', () => {
    const text = sortedBy('`newest` or `title_asc`')
    expect(notesOn(text)).not.toHaveProperty(['GET /books?sort'])
    expect(loadDocument(text, 'spec.md').document.notes).toContainEqual(
      expect.objectContaining({ kind: 'not understood', message: expect.stringContaining('newest, title_asc') }),
    )
  })

  test('has the inner object that a sentence describes', () => {
    const words = 'takes `page` and `per_page`. The reply has `data`, and `meta` holds `total` and `page`.'
    expect(Object.keys(JSON.parse(notesOn(`${BOOK}${CALLS}- \`GET /books\` ${words}\n`)['List body']).meta)).toEqual([
      'total',
      'page',
    ])
  })
})

test('the letters in a table mean what its legend says', () => {
  const table = '| Field | Type | Use |\n|-|-|-|\n| title | string | M |\n| rank | integer | R |'
  const notes = notesOn(`## Book\n\nM = mandatory, R = returned by the server.\n\n${table}\n${CALLS}`)
  expect(notes['Book.title']).toBe('string; required')
  expect(notes['Book.rank']).toMatch(/^integer; read-only/)
})

test('a title about faults is about records where faults are created', () => {
  const text = `${BOOK}${CALLS}`.replace('## Book', '## The fault record').replaceAll('/books', '/faults')
  expect(notesOn(text)['Fault.title']).toBe('string; required')
})

test.each([
  'It takes POST requests to the route `/books`, and GET requests for the endpoint `/books/<id>`.',
  'Make a POST request to:\n\n* `/books`\n\nOr a GET request to:\n\n* `/books/[id]` for one book',
  '`POST`-Request sent: `/books`\n\n`GET`-Request sent: `/books/{id}`',
])('%j names two endpoints', (words) => {
  expect(endpointsIn(`${BOOK}\n## Calls\n\n${words}\n`)).toEqual(['POST /books', 'GET /books/{id}'])
})

test('a path has one spelling, with or without a last slash', () => {
  expect(endpointsIn(`${BOOK}${CALLS}- \`GET /books/\`\n`)).toContain('GET /books')
})

test('a type and a format in backticks are not two values', () => {
  expect(notesOn(`${BOOK}- \`x\`: its tag (\`string\`, \`uuid\`)\n${CALLS}`)['Book.x']).toBe('string; uuid')
})

test('a record that is found by its name is given that name by the client', () => {
  const notes = notesOn(
    `## Pet\n\n- \`name\`: string\n- \`age\`: integer\n${CALLS.replaceAll('books', 'pets').replace('{id}', '{name}')}`,
  )
  expect(notes['Pet.name']).toBe('string; required; id')
})

test.each([
  ['PUT', 'All fields are optional.', 'update Book'],
  ['DELETE', 'Returns the deleted book.', 'status 200'],
])('a %s of which is said "%s" has %s', (method, words, reading) => {
  expect(notesOn(`${BOOK}${CALLS}\n### ${method} /books/{id}\n\n${words}\n`)[`${method} /books/{id}`]).toContain(
    reading,
  )
})

test.each([
  ['GET requests do not require authentication.', true],
  ['GET requests do not require authentication if the book is public.', false],
])('"%s" opens the reads: %s', (words, isOpen) => {
  const notes = notesOn(`${BOOK}${CALLS}\n## Authentication\n\nSend a bearer token. ${words}\n`)
  expect([notes['GET /books/{id}'].includes('anyone'), notes['POST /books'].includes('anyone')]).toEqual([
    isOpen,
    false,
  ])
})

test('a parameter that is named for the record takes its name', () => {
  const text = '## Zone\n\n- `name`: string\n- `ttl`: integer\n\n## Calls\n\n- `POST /zones`\n- `GET /zones/:zone`\n'
  expect(notesOn(text)['Zone.name']).toBe('string; required; id')
})

test('the place of a source file is no envelope', () => {
  const words = 'Put the handlers inside the `books/router.js` file, and the queries inside the `books-model.js` file.'
  expect(notesOn(`${BOOK}${CALLS}\n## Notes\n\n${words}\n`)).not.toHaveProperty('Item body')
})

test('remarks on some fields do not limit an update to those', () => {
  const remarks = 'Request body:\n\n- `email` must be a valid email address\n- `born` must be a date, YYYY-MM-DD'
  const text = `${BOOK}- \`email\`: string\n- \`born\`: string\n${CALLS}\n### PATCH /books/{id}\n\n${remarks}\n`
  expect(notesOn(text)['PATCH /books/{id}']).toContain('request Book;')
})

test('a list sorts by fields, though one of the values is no field', () => {
  const text = `${BOOK}${CALLS}\n### GET /books\n\n- \`sort\`: \`id\`, \`title\` or \`rank\`\n`
  expect(notesOn(text)['GET /books?sort']).toContain('sort by')
})
