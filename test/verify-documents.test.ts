import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { verify } from '../src/index.js'
import { fileOf, findingsIn, listening } from './support/verify.js'

const NOTES = `# Notes

## Note

- \`id\`: integer, set by the server
- \`text\`: string, required, 1 to 20 characters

## Endpoints

- \`POST /notes\` stores a note and returns 201.
- \`GET /notes/{id}\` returns 200 with the note.
- \`DELETE /notes/{id}\` removes it and returns 204.
`

/** What verify finds in a hand-written service for a document that says nothing of authentication or errors. */
async function findingsWith({ longest = 20, tooLong = 422, idFor = (_, made) => made, seed = 1 }) {
  const notes = new Map()
  let made = 0
  async function answer(request) {
    const [path] = request.url.split('?')
    if (request.method === 'POST' && path === '/notes') {
      const text = (await json(request).catch(() => null))?.text
      if (typeof text !== 'string' || text === '') return [422]
      if ([...text].length > longest) return [tooLong]
      const note = { id: idFor(notes, ++made), text }
      notes.set(note.id, note)
      return [201, note]
    }
    const note = notes.get(Number(/^\/notes\/(\d+)$/.exec(path)?.[1]))
    if (note && request.method === 'GET') return [200, note]
    return note && request.method === 'DELETE' && notes.delete(note.id) ? [204] : [404]
  }
  const baseUrl = await listening(async (request, response) => {
    const [status, body] = await answer(request)
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  })
  return findingsIn(await verify(fileOf(NOTES, 'spec.md'), { baseUrl, seed }))
}

test('a right service has no finding', async () => {
  expect(await findingsWith({})).toEqual([])
})

test.each([400, 409, 422])('a %i to a caller that was admitted is no refusal of that caller', async (tooLong) => {
  expect(await findingsWith({ longest: 19, tooLong })).toContainEqual(
    expect.stringMatching(/^valid_value_refused: Note.text/),
  )
})

test('a 403 may be one, while authentication is open', async () => {
  expect(await findingsWith({ longest: 19, tooLong: 403 })).toEqual([])
})

test.each([1, 2, 3, 4, 5, 6])('an id that is given out again after a deletion is found (seed %i)', async (seed) => {
  expect(await findingsWith({ idFor: (notes) => notes.size + 1, seed })).not.toEqual([])
})
