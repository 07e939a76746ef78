// What examples show, as READMEs and assignments write them.
import { describe, expect, test } from 'vitest'
import { notesOn } from '../../test/support/document.js'

const BOOK = '# Books\n\n## Book\n\n- `id`: integer, set by the server\n- `title`: string\n- `shelf`: string\n'
const READ = '\n### GET /books/{id}\n'

const json = (text) => `\n\`\`\`json\n${text}\n\`\`\`\n`
const create = (...parts) => `\n### POST /books\n${parts.join('\n')}\n`

describe('a value that describes its field', () => {
  const sketch = (members) => notesOn(`# Books\n${create('Request:', json(`{${members}}`))}${READ}`)

  test.each([
    ['"string (1-100 chars)"', 'string; 1..100'],
    ['"string (required)"', 'string; required'],
    ['"integer, at least 1"', 'integer; 1..'],
    ['boolean', 'boolean'],
    ['"long"', 'integer'],
    ['"LOW | HIGH (optional)"', 'string; LOW, HIGH'],
    ['"uuid | null"', 'string or null; uuid'],
    ['"ISO 8601 datetime"', 'string; date-time'],
    ['"String theory"', 'string'],
  ])('%s is read as %s', (value, reading) => {
    expect(sketch(`"title": "string", "x": ${value}`)['Book.x']).toBe(reading)
  })

  test('is a value among others that are', () => {
    expect(sketch('"title": "Pages", "kind": "number"')['Book.kind']).toBe('string')
  })
})

test.each(['{ /* the book */ }', '{ ... }'])('the reply %s is not an empty one', (reply) => {
  expect(notesOn(`${BOOK}${create('Response:', json(reply))}${READ}`)).not.toHaveProperty('Item body')
})

test('a time that the reply adds to the request is set by the server', () => {
  const examples = ['Request:', json('{"title": "Emma"}'), 'Response:']
  const reply = json('{"id": 1, "title": "Emma", "at": "2020-01-01T10:00:00Z"}')
  expect(notesOn(`${BOOK}${create(...examples, reply)}${READ}`)['Book.at']).toContain('server sets now')
})

describe('an error', () => {
  const STEPS = [
    '- If the body is missing the `title` or `shelf` property:',
    '  - answer with status code `400`.',
    '  - return `{ problem: "Give both." }`.',
  ]

  test.each([
    [STEPS, ['title', 'shelf']],
    [['| Status | Cause |\n|-|-|\n| 400 | Missing or empty title |'], ['title']],
    [['Response 422:', json('{"error": "Shelf is required"}')], ['shelf']],
    [['- 400: shelf is required if the title is long'], []],
    [['- 404: missing shelf'], []],
  ])('%j makes %j required', (words, names) => {
    const notes = notesOn(`${BOOK}${create(...words)}${READ}`)
    expect(['title', 'shelf'].filter((name) => notes[`Book.${name}`].includes('required'))).toEqual(names)
  })

  test('has the body in the item after its status, and that status is no code', () => {
    const notes = notesOn(`${BOOK}${create(...STEPS)}${READ}`)
    expect(notes.invalid).not.toContain('code')
    expect(Object.keys(JSON.parse(notes['Error body']))).toEqual(['problem'])
    expect(notes).not.toHaveProperty('Item body')
  })

  test('has the code block below its item, though that is indented too little', () => {
    const body = json('{"status": "no_book", "message": "Gone"}').replaceAll('\n', '\n    ')
    expect(notesOn(`${BOOK}${create()}${READ}\n- Responses:\n    * 404 Not Found${body}`)['not found']).toContain(
      'code no_book',
    )
  })

  test.each(['`bookId`', '`localhost:4001/api`', '`no/such/path`'])('does not have the code %s', (word) => {
    const notes = notesOn(`${BOOK}${create()}\n### GET /books/{bookId}\n\nAnswers 404 when ${word} finds nothing.\n`)
    expect(notes['not found']).toBe('status 404')
  })
})

describe('the example of a request', () => {
  const exchange = (request, status, reply) => [json(request), `\`HTTP/1.1 ${status}\``, json(reply)]

  test.each([
    ['', '"2025-03-19"', '"2025-03-19T00:00:00Z"', 'string'],
    ['', '{}', '[]', 'type stays open'],
    ['', '23', '"23.0"', 'type stays open'],
    ['- `x`: list of its names, by language\n', '{"en": "Emma"}', '{"en": "Emma"}', 'object'],
  ])('is accepted where the field is %j, is sent as %s and comes back as %s', (field, sent, replied, reading) => {
    const examples = exchange(`{"title": "Emma", "x": ${sent}}`, 201, `{"id": 1, "title": "Emma", "x": ${replied}}`)
    expect(notesOn(`${BOOK}${field}${create(...examples)}${READ}`)['Book.x']).toBe(reading)
  })

  test('gives no fields if it is refused, and the next one does', () => {
    const refused = exchange('{"tilte": "Emma"}', 422, '{"error": "No"}')
    const notes = notesOn(`${BOOK}${create(...refused, ...exchange('{"pages": 3}', 201, '{"id": 1}'))}${READ}`)
    expect([notes['Book.tilte'], notes['Book.pages']]).toEqual([undefined, 'number'])
  })

  test('shows that the ids of another resource are numbers', () => {
    const shelves = `\n### POST /shelves\n\nRequest:\n${json('{"label": "A", "room": "B"}')}\n### GET /shelves/{id}\n`
    const notes = notesOn(`${BOOK}${create('Request:', json('{"title": "Emma", "shelfId": 1}'))}${READ}${shelves}`)
    expect(notes['Shelf.id']).toContain('sequence()')
  })
})

test('the message for a missing record is kept, though it speaks of an ID', () => {
  const words = `- **Status Code:** \`404 Not Found\`\n${json('{"error": "No book has that ID"}')}`
  expect(notesOn(`${BOOK}${create()}${READ}\n${words}`)['not found']).toContain('message No book has that ID')
})

test('each error in a paragraph has its own body', () => {
  const words =
    'A bad body gets `422` with `{"error": "Bad input"}`. An unknown id gets `404` with `{"error": "No book"}`.'
  expect(notesOn(`${BOOK}${create()}${READ}\n## Errors\n\n${words}\n`)['not found']).toContain('message No book')
})

test('an address with a host shows the base path', () => {
  const notes = notesOn(`${BOOK}${create('POST https://books.example/api/v1/books')}${READ}`)
  expect(notes['Base path']).toBe('/api/v1')
})
