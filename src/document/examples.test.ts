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
