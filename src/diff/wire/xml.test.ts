import { expect, test } from 'vitest'
import { changesFor, codesFor, replied, sent, withReferences } from '../../../test/support/diff.js'
import { edited } from '../../../test/support/examples.js'

const SCHEMAS = `
components:
  schemas:
    Pet:
      properties:
        id: { type: integer }
        name: { type: string, xml: { namespace: 'urn:a', prefix: a } }
        owner: @Person
        tags: { type: array, xml: { wrapped: true }, items: { type: string, xml: { name: tag } } }
        photos: { type: array, items: { type: string } }
        toys: { type: array, items: { oneOf: [@Ball, { type: string }] } }
    Ball: { xml: { name: ball }, properties: { size: { type: integer } } }
    Person: { properties: { age: { type: integer } } }`

const sides = (message, edit, type = 'application/xml') =>
  [message('@Pet', type) + SCHEMAS, edited(message('@Pet', type) + SCHEMAS, edit)].map(withReferences)

// biome-ignore format: one case a line
test.each([
  ['an element is renamed', 'id: { type: integer', 'id: { xml: { name: key }, type: integer'],
  ['an element becomes an attribute', 'id: { type: integer', 'id: { xml: { attribute: true }, type: integer'],
  ['a namespace differs', 'urn:a', 'urn:b'],
  ['a list loses its wrapper', 'xml: { wrapped: true }, ', ''],
  ['a wrapper is renamed', 'wrapped: true', 'wrapped: true, name: labels'],
  ['an item is renamed', 'name: tag', 'name: label'],
  ['an alternative is renamed', 'name: ball', 'name: globe'],
  ['a schema that is referred to gains a name', 'Person: {', 'Person: { xml: { name: person },'],
  ['the root is renamed', '    Pet:\n', '    Pet:\n      xml: { name: pet }\n'],
  ['the component that names the root is renamed', /Pet/g, 'Animal'],
])('%s', async (_, ...edit) => {
  expect(await codesFor(...sides(sent, edit))).toEqual(['request-xml-changed!'])
  expect(await codesFor(...sides(replied, edit))).toEqual(['reply-xml-changed!'])
  expect(await codesFor(...sides(replied, edit, 'application/json'))).toEqual([])
})

// biome-ignore format: one case a line
test.each([
  ['a name is spelt out', 'id: { type: integer', 'id: { xml: { name: id }, type: integer'],
  ['a key is renamed, and keeps its element', 'id: { type: integer', 'key: { xml: { name: id }, type: integer'],
  ['a namespace has another prefix', 'prefix: a', 'prefix: b'],
  ['a list with no wrapper is named', 'photos: {', 'photos: { xml: { name: album },'],
  ['a component that names nothing is renamed', /Person/g, 'Human'],
])('the XML is the same where %s', async (_, ...edit) => {
  expect(await codesFor(...sides(replied, edit))).toEqual([])
})

test('the message shows both layouts', async () => {
  const [{ message }] = await changesFor(...sides(replied, ['xml: { wrapped: true }, ', '']))
  expect(message).toBe('In replies, `Pet.tags` is now written in XML as `<tag>` (was `<tags><tag>`).')
})
