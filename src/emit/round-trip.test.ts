import { readdirSync } from 'node:fs'
import { Validator } from '@seriousme/openapi-schema-validator'
import { describe, expect, test } from 'vitest'
import { DESK_BY_HEADER, DESK as DESK_BY_PATH } from '../../test/support/accounts.js'
import { BOARDS } from '../../test/support/boards.js'
import { inProject, scratch } from '../../test/support/command.js'
import { DESK, holds } from '../../test/support/effects.js'
import { contractIn, edited, errorsIn, exampleText } from '../../test/support/examples.js'
import { FILES_TEXT } from '../../test/support/files.js'
import { FORGE_OPENAPI, FORGE_OVERLAY, FORGE_TEXT } from '../../test/support/forge.js'
import { loadOpenApi, plain } from '../../test/support/openapi.js'
import { contractOf } from '../../test/support/service.js'
import { stringifyJson } from '../base/json.js'
import { diff } from '../diff/diff.js'
import { readContract } from '../load/load.js'
import { writeYaml } from '../load/yaml/write-yaml.js'
import { toMarkdown } from './markdown/to-markdown.js'
import { toOpenApi } from './openapi/to-openapi.js'

async function throughOpenApi(contract, options) {
  const { document, losses } = toOpenApi(contract, options)
  expect(await new Validator().validate(JSON.parse(stringifyJson(document)))).toEqual({ valid: true })
  const loaded = await readContract(scratch().file('openapi.yaml', writeYaml(document)), { thorough: true })
  expect([...errorsIn(loaded), ...losses]).toEqual([])
  return loaded.contract
}

const messagesOf = (before, after) => diff(before, after).map(({ message }) => message)

/** The model itself is compared too, so that a gap in `diff` cannot hide one in `export`. */
function rulesOf({
  shapes,
  machines,
  endpoints,
  effects,
  authentication,
  events,
  errors,
  limits,
  versioning,
  basePath,
  parts,
}) {
  const byName = endpoints.map(({ declared, description, ...rest }) => [`${rest.method} ${rest.path}`, rest])
  const rules = {
    shapes,
    machines,
    effects,
    authentication,
    events,
    errors,
    limits,
    versioning,
    basePath,
    endpoints: new Map(byName),
  }
  const dropped = (key, value) =>
    ['declared', 'description', 'grants'].includes(key) ? undefined : typeof value === 'bigint' ? `${value}n` : value
  const withoutDeclared = { ...rules, events: { ...events, rules: events.rules.map(({ declared, ...rule }) => rule) } }
  return JSON.parse(
    JSON.stringify({ ...plain(withoutDeclared), states: Object.values(parts).map(({ state }) => state) }, dropped),
  )
}

async function expectLossless(contract, version) {
  const openapi = await throughOpenApi(contract, { version })
  const { text, losses } = toMarkdown(openapi)
  expect(losses).toEqual([])
  const markdown = contractIn(text)
  for (const copy of [openapi, markdown]) {
    expect([...messagesOf(contract, copy), ...messagesOf(copy, contract)]).toEqual([])
    expect(rulesOf(copy)).toEqual(rulesOf(contract))
  }
  expect(toMarkdown(markdown).text).toBe(text)
}

describe.each(
  readdirSync(inProject('examples')).filter((name) =>
    readdirSync(inProject(`examples/${name}`)).includes('contract.md'),
  ),
)('%s', (name) => {
  const contract = contractIn(exampleText(name))
  const versions = contract.versioning.versions.map(({ name }) => name)
  test.each(versions.length > 0 ? versions : [undefined])('loses nothing through OpenAPI of version %s', (version) =>
    expectLossless(contract, version),
  )
})

test('paths through references, expanded references, first records and replies lose nothing', () =>
  expectLossless(contractIn(FORGE_TEXT)))

test('a Fill and former names lose nothing', async () => {
  const contract = contractIn(
    edited(exampleText('rooms'), [
      '### Booking\n',
      `### Desk\n\n| Field | Type | Rules | Fill |\n|-|-|-|-|\n| id | string | id | |\n| size | number | | \`old.width * 1.10\` |

| Renamed from |\n|-|\n| Table |\n| Bench |\n\n### Booking\n`,
    ]),
  )
  expect(plain(contract.shapes.get('Desk'))).toMatchObject({ formerNames: [{ name: 'Table' }, { name: 'Bench' }] })
  expect(contract.shapes.get('Desk').fields.get('size').fill.text).toBe('old.width * 1.10')
  await expectLossless(contract)
})

test('files lose nothing', () => expectLossless(contractIn(FILES_TEXT)))

test('OpenAPI has multipart bodies and binary replies for files', () => {
  const { paths, components } = JSON.parse(stringifyJson(toOpenApi(contractIn(FILES_TEXT)).document))
  const { 'multipart/form-data': parts, ...others } = paths['/docs'].post.requestBody.content
  expect([parts.encoding, others]).toEqual([{ content: { contentType: 'image/*, text/*, application/pdf' } }, {}])
  const { properties } = components.schemas[parts.schema.$ref.split('/').at(-1)]
  expect(properties.content).toEqual({ type: 'string', format: 'binary', minLength: 1, maxLength: 2048 })
  expect(Object.keys(paths['/docs/{id}'].patch.requestBody.content)).toEqual([
    'multipart/form-data',
    'application/json',
  ])
  expect(components.schemas.Doc.properties.content.required).toEqual(['name', 'type', 'size'])
  const { responses } = paths['/docs/{id}/cover'].get
  expect(responses[206].content).toEqual({ '*/*': { schema: { type: 'string', format: 'binary' } } })
})

test('callers as records lose nothing', async () => {
  for (const text of [DESK_BY_PATH, DESK_BY_HEADER]) await expectLossless(contractIn(text))
})

test('effects and the handlers of moves lose nothing', async () => {
  await expectLossless(contractIn(DESK))
  await expectLossless(contractIn(contractOf({ purpose: 'Holds.', ...holds({ handler: 'expired' }) })))
})

test('Visible if, a time under After, the forms of unique and a test for null lose nothing', () =>
  expectLossless(contractIn(BOARDS)))

test('what an overlay says of them comes back from both forms', async () => {
  const { contract } = await readContract(FORGE_OPENAPI, { overlays: [FORGE_OVERLAY] })
  expect(messagesOf(contract, await throughOpenApi(contract))).toEqual([])
  const { text } = toMarkdown(contract)
  expect(contractIn(text).endpoints.filter(({ does }) => does.kind === 'open')).toEqual([])
  for (const line of [
    '/repos/{repo.name}/issues/{number}',
    '/repos/{repo.name}/all',
    '### Records of User',
    'GET /health as text/plain',
  ])
    expect(text).toContain(line)
})

test('an open contract stays open', () =>
  expectLossless(contractIn('# Nothing yet\n\n## 1. What the service does\n\nTBD\n')))

test('what is stated beside an open cell is kept', async () => {
  const contract = contractIn(`## Resources
### Note
| Field | Type | Format | Rules |
| id | string | | id |
| by | TBD | email | |
## Endpoints
| Method | Path | Does | Status | Response | Roles |
| GET | /notes | list Note | 200 | Note | anyone |
| GET | /notes/{id} | read Note | 200 | Note | |
## Authentication
| Scheme | Kind |
| key | TBD |
`)
  const copies = [await throughOpenApi(contract), contractIn(toMarkdown(contract).text)]
  expect(copies.flatMap((copy) => messagesOf(contract, copy))).toEqual([])
})

test('odd names, values and settings come back as they were', () =>
  expectLossless(
    contractIn(`# Odds & ends
## Resources
### Größe
| Field | Type | Required | Allowed values | Default | Server sets | Rules |
|-|-|-|-|-|-|-|
| id | integer | yes | 1..9223372036854775807 | | sequence() | id |
| ${'`__proto__`'} | string | no | "a, b", "not shown", "", "1..2", "null", x_y | "" | | |
| "a b" | string or null | no | 1..9; ${'`/^(a|b);\\d$/`'} | null | | |
| grid | list of (list of integer) | no | ..3 | [[1]] | | |
| gaps | map of (number or null) | no | | | | |
| extra | not shown | no | | | | |
| level | integer | yes | -1, 0, 1 | -1 | | |
| parent | Größe id or null | no | | | | detach |
| copy | Part | no | | | | |

### Part
| Field | Type |
|-|-|
| inner | Part |

## Endpoints
| Method | Path | Does | Request | Status | Response | Roles | Handler |
|-|-|-|-|-|-|-|-|
| POST | /sizes | create Größe | Größe | 201 | Größe | | |
| GET | /sizes | list Größe | | 200 | Größe | anyone | |
| GET | /all | list Größe | | 200 | Größe | TBD | |
| POST | /ping | custom | Part | 204 | | | ping |
| GET | /parts | not shown | | 200 | list of Part | | |

| Endpoint | Parameter | Meaning |
|-|-|-|
| GET /all | way | direction |

| Setting | Value | Applies to |
|-|-|-|
| Base path | /api | |
| Paging | page | list Größe |
| First page | 0 | |
| Position parameter | page | |
| Total header | X-Total | GET /all |
| Idempotency header | Key | POST /ping |

## Authentication
| Scheme | Kind | Where |
|-|-|-|
| jwt | JWT | |
| session | API key | cookie sid |

| Setting | Value |
|-|-|
| Issuer | https://login.example.com/ |
| Roles claim | roles |

## Events
None. It is polled.

## Limits
| Limit | Value | Applies to |
|-|-|-|
| Rate | 5 per 10 seconds per address | |
| Rate | 100 per hour per address | |
| Rate | 1 per second per caller | POST /ping, create Größe |
| Rate | 1 per second per caller | POST /ping |
`),
  ))

test('an open scheme still admits nobody', async () => {
  const contract =
    contractIn(`## Endpoints\n| Method | Path | Does | Status | Handler |\n|-|-|-|-|-|\n| GET | /a | custom | 204 | a |
## Authentication\n| Scheme | Kind |\n|-|-|\n| key | TBD |\n`)
  for (const copy of [await throughOpenApi(contract), contractIn(toMarkdown(contract).text)]) {
    expect(copy.endpoints[0].access).toMatchObject({ anyone: false, requirements: [] })
  }
})

test('behaviour that leans on OpenAPI’s own schemas comes back from OpenAPI', async () => {
  const pet = "{ content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } }, description: A pet }"
  const { contract, openapi } = await loadOpenApi(`
x-ninefold:
  resources: { Pet: { schema: Pet, generated: true, fields: { id: { rules: id, serverSets: sequence() } } } }
paths:
  /pets: { post: { x-ninefold: { does: create Pet }, requestBody: ${pet}, responses: { '201': ${pet} } } }
  /pets/{petId}:
    get:
      x-ninefold: { does: read Pet, pathFields: { petId: id } }
      parameters: [{ name: petId, in: path, required: true, schema: { type: integer } }]
      responses: { '200': ${pet} }
components:
  schemas:
    Pet: { properties: { id: { type: integer }, tag: { oneOf: [{ type: string }, { type: integer, multipleOf: 2 }] } } }`)
  const copy = await throughOpenApi(contract, { source: openapi.document })
  expect(messagesOf(contract, copy)).toEqual([])
  expect(copy.shapes.get('Pet')).toMatchObject({ policies: { missingValues: 'made up' }, extensible: true })
  expect(contractIn(toMarkdown(contract).text).endpoints.map(({ path, does }) => `${path} ${does.kind}`)).toEqual([
    '/pets create',
    '/pets/{id} read',
  ])
})

test('references in a map come back from a resource that needs a schema', async () => {
  const { contract, openapi } = await loadOpenApi(`
x-ninefold:
  resources: { Pet: { extensible: true, fields: { id: { type: string, rules: id }, kin: { type: map of Pet id } } } }
paths: {}`)
  const copy = await throughOpenApi(contract, { source: openapi.document })
  expect(copy.shapes.get('Pet').fields.get('kin').schema.additionalProperties.reference).toBe('Pet')
})

test.each(['to be decided', 'not yet stated', 'open'])('the state "%s" is not open in Markdown', (state) => {
  const contract = contractIn(`## Resources
### Case\n| Field | Type | Rules |\n| id | string | id |\n| state | string | state |
## States\n### Case\n| From | Move | To |\n| | create | \`${state}\` |`)
  expect(contractIn(toMarkdown(contract).text).machines.get('Case').transitions[0].to).toBe(state)
})
