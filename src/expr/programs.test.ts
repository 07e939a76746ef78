import { describe, expect, test } from 'vitest'
import { hostWith } from '../../test/support/expressions.js'
import { loadOpenApi } from '../../test/support/openapi.js'
import { loadMarkdown } from '../load/markdown/load-markdown.js'
import { programFor, scopeFor, templateFor } from './programs.js'

describe('in Markdown', () => {
  const { contract, diagnostics } = loadMarkdown(
    `
## Resources

### User

| Field | Type | Required | Server sets | Rules |
| - | - | - | - | - |
| id | string | yes | | id |
| name | string | yes | | |
| password | string | yes | | write-only |
| posts | integer | yes | \`size(records.Post.filter(p, p.author == self.id))\` | derived |

### Post

| Field | Type | Required | Server sets | Rules |
| - | - | - | - | - |
| id | integer | yes | \`sequence()\` | id |
| author | User id | yes | | |
| created | integer | yes | \`now\` | |
| byline | Byline | yes | \`get(self.author)\` | derived |
| about | object | yes | \`has(self.author) ? get(self.author) : get(self.parent)\` | derived |
| parent | Post id | no | | |
| parts | list of Part | no | | |

### Byline

| Field | Type |
| - | - |
| name | string |

### Part

| Field | Type | Server sets |
| - | - | - |
| text | string | |
| length | integer | \`size(self.text)\` |

## Endpoints

| Method | Path | Does | Request | Status | Response |
| - | - | - | - | - | - |
| POST | /posts | create Post | Post | 201 | Post |

## Errors

| Condition | Status | Code | Message |
| - | - | - | - |
| invalid | 422 | invalid | \${size(input.parts)} |
`,
    'contract.md',
  )
  const expression = (shape, field) => contract.shapes.get(shape).fields.get(field).serverSets
  const evaluate = (shape, field, self, host = hostWith()) =>
    programFor(contract, expression(shape, field)).evaluate({ self }, host)
  const users = { User: [{ id: 'ann', name: 'Ann', password: 'secret', posts: 2 }] }

  test('every expression passes the checks', () =>
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]))

  test('a place decides the names', () => {
    const names = (field) => [...scopeFor(contract, expression('Post', field)).names.keys()]
    expect(names('created')).toEqual(['self', 'input', 'params', 'caller'])
    expect(names('byline')).toEqual(['self', 'caller', 'origin'])
  })

  test('a value is written as its field asks', () => expect(evaluate('Post', 'created', {})).toBe(1899374400))

  test('in a nested shape, self is the nested object', () =>
    expect(evaluate('Part', 'length', { text: 'abc' })).toBe(3))

  test('a record gives a shape only its fields, and no other is derived', async () => {
    const host = hostWith(users)
    expect(await evaluate('Post', 'byline', { author: 'ann' }, host)).toEqual({ name: 'Ann' })
    expect(host.asked[0].fields).toEqual(['name'])
  })

  test('a record that is copied whole loses its hidden fields', async () =>
    expect(await evaluate('Post', 'about', { author: 'ann' }, hostWith(users))).toEqual({
      id: 'ann',
      name: 'Ann',
      posts: 2,
    }))

  test('a message is text', () =>
    expect(templateFor(contract, contract.errors.rules[0].message).evaluate({ input: {} }, hostWith())).toBe('0'))
})

describe('in OpenAPI', () => {
  const problems = async (onlyIf) => {
    const { diagnostics } = await loadOpenApi(`
x-ninefold:
  resources:
    Pet: { fields: { id: { type: integer, required: true, rules: id }, name: { type: string } } }
  endpoints: { requestBody: { pet: '\${input}' } }
paths:
  /pets/{petId}:
    patch:
      x-ninefold: { does: update Pet, pathFields: { petId: id }, onlyIf: ${JSON.stringify(onlyIf)} }
      parameters:
        - { name: petId, in: path, required: true, schema: { type: integer } }
        - { name: dry-run, in: query, schema: { type: boolean } }
      requestBody:
        content:
          application/json:
            schema:
              properties:
                pet:
                  allOf:
                    - properties: { name: { type: string } }
                    - properties: { age: { oneOf: [{ type: string }, { type: integer }] } }
      responses: { '204': { description: Done } }`)
    return diagnostics.filter(({ severity }) => severity === 'error').map(({ hint }) => hint)
  }

  test('input and params are the declared ones', async () => {
    expect(await problems("input.name != get(params.petId).name && !params['dry-run'] && input.age > 1")).toEqual([])
    expect(await problems('input.nmae == params.petid')).toEqual(['Did you mean "name"?', 'Did you mean "petId"?'])
  })
})
