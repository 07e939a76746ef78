import { expect, test } from 'vitest'
import { breaksFor, changesFor, delivered, replied, sent, withReferences } from '../../../test/support/diff.js'
import { edited } from '../../../test/support/examples.js'

const MAPPING = ', mapping: { lorry: Lorry, car: Car }'
const BUS = '\n    Bus: { allOf: [@Vehicle, { properties: { line: { type: string } } }] }'

const SCHEMAS = `
components:
  schemas:
    Vehicle:
      type: object
      required: [kind]
      properties: { kind: { type: string }, plate: { type: string } }
      discriminator: { propertyName: kind${MAPPING} }
    Lorry: { allOf: [@Vehicle, { required: [axles], properties: { axles: { type: integer } } }] }
    Car: { allOf: [@Vehicle, { properties: { doors: { type: integer } } }] }
    Tanker: { allOf: [@Lorry, { properties: { litres: { type: number } } }] }`

const IMPLICIT = SCHEMAS.replace(MAPPING, '')
const LISTED = SCHEMAS.replace('type: object', 'type: object\n      oneOf: [@Lorry, @Car]')

const CHOICE = `
components:
  schemas:
    Vehicle: { oneOf: [@Lorry, @Car], discriminator: { propertyName: kind${MAPPING} } }
    Lorry: { required: [kind], properties: { kind: { type: string }, axles: { type: integer } } }
    Car: { required: [kind], properties: { kind: { type: string }, doors: { type: integer } } }`

const CONSTANTS = CHOICE.replace('kind: { type: string }', 'kind: { const: lorry }').replace(
  'kind: { type: string }',
  'kind: { const: car }',
)

const sides = (message, schemas, edit, root = '@Vehicle') =>
  [schemas, edited(schemas, edit)].map((text) => withReferences(message(root) + text))

// biome-ignore format: one case a line
test.each([
  ['a child’s field has another type', SCHEMAS, ['axles: { type: integer }', 'axles: { type: string }'], true, true],
  ['a child that goes by its name changes', IMPLICIT, ['doors: { type: integer }', 'doors: { type: number }'], false, true],
  ['a grandchild changes', SCHEMAS, ['litres: { type: number }', 'litres: { type: integer }'], true, false],
  ['a child that its parent lists changes', LISTED, ['required: [axles], ', ''], false, true],
  ['a child is new', IMPLICIT, [/$/, BUS], false, true],
  ['a child is gone', IMPLICIT + BUS, [BUS, ''], true, false],
  ['a child that goes by its name is renamed', IMPLICIT, [/Car/g, 'Saloon'], true, true],
  ['a mapped child is renamed', SCHEMAS, [/Car/g, 'Saloon'], false, false],
  ['a tag is renamed', SCHEMAS, ['lorry:', 'truck:'], true, true],
  ['a child gains a second tag', SCHEMAS, ['lorry: Lorry', 'lorry: Lorry, truck: Lorry'], false, true],
  ['the names are spelt out as a mapping', IMPLICIT, ['propertyName: kind', 'propertyName: kind, mapping: { Lorry: Lorry, Car: Car }'], false, false],
  ['the discriminator is gone', SCHEMAS, [/.*discriminator.*\n/, ''], true, true],
  ['a branch’s tag is renamed', CHOICE, ['lorry:', 'truck:'], true, true],
  ['two tags change places', CHOICE, ['lorry: Lorry, car: Car', 'lorry: Car, car: Lorry'], true, true],
  ['the branches lose their mapping', CHOICE, [MAPPING, ''], true, true],
  ['the branches change places', CHOICE, ['@Lorry, @Car', '@Car, @Lorry'], false, false],
  ['branches that overlap lose their discriminator', CHOICE, [/, discriminator.*/, ' }'], true, true],
  ['branches with constants lose their mapping', CONSTANTS, [MAPPING, ''], false, false],
  ['branches with constants lose their discriminator', CONSTANTS, [/, discriminator.*/, ' }'], false, false],
  ['a mapping contradicts a constant', CONSTANTS, ['lorry: Lorry', 'truck: Lorry'], true, true],
  ['the tags become constants', CHOICE, [CHOICE, CONSTANTS], false, false],
  ['another field is the discriminator', SCHEMAS, ['propertyName: kind', 'propertyName: plate'], true, true],
])('%s', async (_, schemas, edit, breaksRequests, breaksReplies) => {
  const breaks = async (message) => (await breaksFor(...sides(message, schemas, edit))).length > 0
  expect([await breaks(sent), await breaks(replied), await breaks(delivered)]).toEqual([breaksRequests, breaksReplies, breaksReplies])
})

test('a change is listed once, under the schema that has it', async () => {
  const messages = async (edit, root?) =>
    (await changesFor(...sides(replied, SCHEMAS, edit, root))).map(({ message }) => message)
  expect(await messages([', plate: { type: string }', ''])).toEqual(['In replies, `Vehicle.plate` is gone.'])
  expect(await messages(['required: [axles], ', ''])).toEqual(['In replies, `Lorry.axles` is now optional.'])
  expect(await messages(['doors: { type: integer }', ''], '@Lorry')).toEqual([])
  expect(
    await messages(['doors: { type: integer }', ''], '{ items: { allOf: [@Vehicle, { required: [plate] }] } }'),
  ).toEqual(['In replies, `Car.doors` is gone.'])
})

test('a request may widen from a child to its parent', async () => {
  const [child, parent] = ['@Car', '@Vehicle'].map((root) => withReferences(sent(root) + SCHEMAS))
  expect(await breaksFor(child, parent)).toEqual([])
  expect(await breaksFor(parent, child)).toContain('variant-removed')
})

test('the children of Swagger 2 are compared', async () => {
  const swagger = (type, value) => `
paths: { /a: { get: { responses: { '200': { description: A, schema: { $ref: '#/definitions/Pet' } } } } } }
definitions:
  Pet: { discriminator: kind, required: [kind], properties: { kind: { type: string } } }
  Cat: { x-discriminator-value: ${value}, allOf: [{ $ref: '#/definitions/Pet' }, { properties: { lives: { type: ${type} } } }] }`
  const versions = [{ version: '2.0' }, { version: '2.0' }]
  expect(await breaksFor(swagger('integer', 'cat'), swagger('string', 'cat'), versions)).toEqual(['type-changed'])
  expect(await breaksFor(swagger('integer', 'cat'), swagger('integer', 'puss'), versions)).toEqual(['value-added'])
})
