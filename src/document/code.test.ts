// Documents that describe a service in source code.
import { describe, expect, test } from 'vitest'
import { notesOn } from '../../test/support/document.js'

const BOOK = '# Books\n\n## Book\n\n- `id`: integer, set by the server\n- `title`: string, required\n'
const CALLS = '\n## Calls\n\n- `POST /books` creates one.\n- `GET /books/{id}`\n'

const fenced = (language, ...lines) => `\n\`\`\`${language}\n${lines.join('\n')}\n\`\`\`\n`
const model = (language, ...lines) => notesOn(`# Books\n${fenced(language, ...lines)}${CALLS}`)

describe('a model', () => {
  test('in Python has enumerations, factories and fields over several lines', () => {
    const notes = model(
      'python',
      'class Kind(str, Enum):\n    NOVEL = "novel"\n    POEM = "poem"\n',
      'class Book(SQLModel, table=True):',
      '    title: str = Field(\n        min_length=1,\n        max_length=40,\n    )',
      '    kind: Kind = Kind.POEM',
      '    tags: list[str] = Field(default_factory=list)',
    )
    expect(notes).toMatchObject({
      'Book.title': 'string; required; 1..40',
      'Book.kind': 'string; novel, poem; default poem',
      'Book.tags': 'list of string; default []',
    })
  })

  test('in Go has constants and rules in its tags', () => {
    const notes = model(
      'go',
      'const (\n\tNovel Kind = "novel"\n\tPoem Kind = "poem"\n)',
      'type Book struct {',
      '\tKind Kind `json:"kind"`',
      '\tPages int `json:"pages" validate:"required,gte=1,lte=900"`',
      '}',
    )
    expect(notes).toMatchObject({ 'Book.kind': 'string; novel, poem', 'Book.pages': 'integer; required; 1..900' })
  })

  test('in Prisma has enumerations', () => {
    const notes = model('prisma', 'enum Kind {\n  NOVEL\n  POEM\n}', 'model Book {\n  kind Kind @default(POEM)\n}')
    expect(notes['Book.kind']).toBe('string; NOVEL, POEM; default POEM')
  })

  test.each([
    ['kind NOT NULL', 'string; required; novel, poem'],
    ['integer\n    NOT NULL\n    CHECK (x >= 1)', 'integer; required; 1..'],
    ['integer CHECK (x > 0 AND x <= 900)', 'integer; 1..900'],
    ['text CHECK (char_length(x) > 2 AND length(x) <= 40)', 'string; 3..40'],
    ['integer CHECK (x < 0 OR x > 10)', 'integer'],
    ['integer CHECK (x - id > 10)', 'integer'],
  ])('in SQL has the column %j as %s', (column, reading) => {
    const types = "CREATE TYPE kind AS ENUM ('novel', 'poem');"
    const notes = model('sql', types, `CREATE TABLE books (\n  id serial PRIMARY KEY,\n  x ${column}\n);`)
    expect(notes['Book.x']).toBe(reading)
  })
})

test.each([
  ['java', '@PostMapping("/books")\nBook create() {}', '@GetMapping("/books/{id}")\nBook one() {}'],
  ['go', 'mux.HandleFunc("POST /books", create)', 'r.HandleFunc("/books/{id}", one).Methods("GET")'],
  ['php', "Route::post('/books', 'create');", "Route::get('/books/{id}', 'one');"],
  ['ts', '/** POST /books Creates one. */\ncreate(): Book', '/** GET /books/{id} Reads one. */\none(): Book'],
])('routes in %s are endpoints', (language, ...lines) => {
  const notes = notesOn(`${BOOK}\n## Calls\n${fenced(language, ...lines)}`)
  expect(notes['POST /books']).toMatch(/^create Book/)
  expect(notes['GET /books/{id}']).toMatch(/^read Book/)
})

test('a map from actions to states gives the moves', () => {
  const status = '- `status`: `draft`, `checked` or `live`. Starts as `draft`.\n'
  const actions = '- `POST /books/{id}/check`\n- `POST /books/{id}/ship`\n'
  const moves = fenced(
    'js',
    'const moves = {',
    '  check: { from: ["draft"], to: "checked" },',
    '  ship: { from: ["draft", "checked"], to: "live" },',
    '}',
  )
  expect(notesOn(`${BOOK}${status}${CALLS}${actions}\n## States\n${moves}`)).toMatchObject({
    'check Book': 'from draft; to checked',
    'ship Book': 'from draft, checked; to live',
  })
})

test('generic types give the envelopes of a success and a failure', () => {
  const types = fenced('ts', 'type Ok<T> = { ok: true; result: T }', 'type Failure = { ok: false; reason: string }')
  const notes = notesOn(`${BOOK}${CALLS}\n## Replies\n${types}`)
  expect(JSON.parse(notes['Item body'])).toEqual({ ok: true, result: `\${self}` })
  expect(JSON.parse(notes['Error body'])).toEqual({ ok: false, reason: `\${message}` })
})
