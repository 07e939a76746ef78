import { expect, test } from 'vitest'
import { contractIn, exampleText } from '../../../test/support/examples.js'
import { loadOpenApi } from '../../../test/support/openapi.js'
import { toMarkdown } from './to-markdown.js'

const unpadded = (text) => text.replace(/(?<=\S) {2,}/g, ' ')

const SHOP = `
paths:
  /pets:
    post:
      operationId: addPet
      parameters: [{ name: X-Trace, in: header, schema: { type: string } }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [name]
              properties:
                name: { type: string, maxLength: 9, description: "A | b \` c.\\n\\nMore." }
                age: { type: integer, exclusiveMinimum: 0, default: 0 }
                home: { properties: { street: { type: [string, 'null'] } } }
                tag: { oneOf: [{ type: string }, { type: integer }] }
      responses: { '201': { description: Made }, '400': { description: Bad } }
    get:
      parameters: [{ name: q, in: query, schema: { type: string } }]
      responses:
        '200':
          description: Pets
          content: { application/json: { schema: { type: array, items: { $ref: '#/components/schemas/pet.short' } } } }
    trace: { responses: { '200': { description: Echo } } }
components:
  schemas:
    pet.short: { properties: { id: { type: integer, readOnly: true }, mother: { $ref: '#/components/schemas/pet.short' } } }`

test('plain OpenAPI becomes tables, and what it does not say is not shown', async () => {
  const { text } = toMarkdown((await loadOpenApi(SHOP)).contract)
  for (const line of [
    '| POST | /pets | not shown | AddPetRequest | 201 | |',
    '| GET | /pets | not shown | | 200 | list of PetShort |',
    '| GET /pets | q | not shown | not shown | string |',
    '| name | string | yes | ..9 | A \\| b c. |',
    '| age | integer | no | 1.. | |',
    '| home | AddPetRequestHome | no | | |',
    '| street | string or null | no |',
    '| mother | PetShort | no | |',
    '## 3. States and transitions\n\nNot shown.',
  ]) {
    expect(unpadded(text)).toContain(line)
  }
  const states = Object.values(contractIn(text).parts).map(({ state }) => state)
  expect(states).toEqual(['open', 'stated', 'open', 'stated', 'open', 'open', 'open', 'open', 'open'])
})

test('what the tables cannot hold is listed with its places', async () => {
  const { losses } = toMarkdown((await loadOpenApi(SHOP)).contract)
  expect(Object.fromEntries(losses.map(({ what, places }) => [what, places]))).toEqual({
    'Header and cookie parameters': ['POST /pets'],
    'Error replies, since part 7 goes by condition and OpenAPI by status': ['POST /pets'],
    'A whole endpoint, because of its method or its path': ['TRACE /pets'],
    'All but the start of a long description': ['AddPetRequest.name'],
    'A default that its own schema refuses': ['AddPetRequest.age'],
    'Alternatives (`oneOf`, `anyOf`)': ['AddPetRequest.tag'],
  })
})

test('headings, tables and an unclosed fence in a description stay prose', async () => {
  const { contract } = await loadOpenApi('paths: {}')
  const prose = 'Intro\n\n## Errors\n\n| Status | Code |\n|---|---|\n| 400 | bad |\n\nLimits\n------\n\n```\ncurl'
  const purpose = { ...contract.parts.purpose, state: 'stated', prose }
  const { parts } = contractIn(toMarkdown({ ...contract, parts: { ...contract.parts, purpose } }).text)
  expect([parts.errors.state, parts.limits.state, parts.versioning.at === undefined]).toEqual(['open', 'open', false])
  expect(parts.purpose.prose).toContain('| 400 | bad |')
})

test('an action is kept where the tables can carry it, and is opened where they cannot', async () => {
  const pet = "{ description: A pet, content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }"
  const { contract } = await loadOpenApi(`
x-ninefold: { resources: { Pet: { schema: Pet, generated: true, fields: { id: { rules: id, serverSets: sequence() } } } } }
paths:
  /pets: { post: { x-ninefold: { does: create Pet }, responses: { '201': ${pet} } } }
  /pets/{id}:
    post:
      x-ninefold: { does: update Pet, sets: { name: params.called } }
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
        - { name: called, in: query, required: true, schema: { type: string } }
      responses: { '200': ${pet} }
components: { schemas: { Pet: { required: [name], properties: { id: { type: integer }, name: { type: string } } } } }`)
  const { text, losses } = toMarkdown(contract)
  expect(contractIn(text).endpoints).toMatchObject([
    { does: { kind: 'open' } },
    { does: { kind: 'update' }, response: { shape: 'Pet' }, parameters: [{ name: 'called', kind: 'value' }] },
  ])
  expect(losses.find(({ what }) => what.startsWith('An action')).places).toEqual(['POST /pets'])
})

test('each state machine has a diagram', () => {
  expect(toMarkdown(contractIn(exampleText('orders'))).text).toContain(`\`\`\`mermaid
stateDiagram-v2
  [*] --> draft: create
  draft --> placed: place (guarded)
  placed --> paid: pay (guarded)
  placed --> expired: expire after 30 minutes
  paid --> shipped: ship
  draft --> cancelled: cancel
  placed --> cancelled: cancel
\`\`\``)
})
