import { describe, expect, test } from 'vitest'
import { run, scratch } from './support/command.js'
import { mocked } from './support/service.js'

/** A contract whose one operation takes a body of this schema, given in YAML like the components. */
const contractFile = (schema, components = '', version = '3.1.0') =>
  scratch().file(
    'api.yaml',
    `openapi: ${version}
info: { title: Test, version: '1' }
paths:
  /check:
    post:
      requestBody: { required: true, content: { application/json: { schema: ${schema} } } }
      responses: { 204: { description: Valid } }
components:
  schemas:
    Unused: {}${components.replaceAll('\n', '\n    ')}`,
  )

/** Mocks a contract, and gives a function that lists what the mock finds wrong with a body. */
async function judgeOf(file) {
  const api = await mocked(file)
  return async (body) => {
    const { status, json } = await api('POST /check', body)
    return status === 204 ? [] : json.fields.map(({ path, message }) => `${path} ${message}`.trim())
  }
}

const judge = (...contract) => judgeOf(contractFile(...contract))

const ref = (name) => `$ref: '#/components/schemas/${name}'`

describe('unevaluated members and items', () => {
  test.each([
    [
      'an `if` counts where it holds',
      '{ if: { properties: { kind: { const: post } } }, else: { properties: { url: {} } }, unevaluatedProperties: false }',
      { kind: 'post' },
      { kind: 'mail', url: '' },
      '/kind is not a known field',
    ],
    [
      'only the alternatives that hold count',
      '{ anyOf: [{ properties: { a: { type: string } } }, { properties: { b: {} } }], unevaluatedProperties: false }',
      { a: '', b: 1 },
      { a: 1, b: 1 },
      '/a is not a known field',
    ],
    [
      'a dependent schema counts beside its member',
      '{ properties: { a: {} }, dependentSchemas: { a: { properties: { b: {} } } }, unevaluatedProperties: false }',
      { a: 1, b: 1 },
      { b: 1 },
      '/b is not a known field',
    ],
    [
      'a part that fails is not also reported as unknown',
      '{ allOf: [{ properties: { a: {}, b: { type: string } } }], unevaluatedProperties: false }',
      { a: 1, b: '' },
      { a: 1, b: 1 },
      '/b must be a string',
    ],
    [
      'a list of types hides no sibling',
      '{ type: [object, "null"], allOf: [{ properties: { a: {} } }], unevaluatedProperties: { type: string } }',
      { a: 1, b: '' },
      { a: 1, b: 1 },
      '/b must be a string',
    ],
    [
      'a nullable alternative does not see its parent',
      '{ properties: { a: {} }, anyOf: [{ unevaluatedProperties: false }, { type: "null" }] }',
      {},
      { a: 1 },
      '/a is not a known field',
    ],
    [
      'a read-only member is excused inside an alternative',
      `{ properties: { id: { readOnly: true } }, unevaluatedProperties: false,
        anyOf: [{ required: [id], properties: { a: {} } }, { properties: { b: {} } }] }`.replace('\n', ''),
      { a: 1 },
      { c: 1 },
      '/c is not a known field',
    ],
    [
      '`contains` counts just the items that match',
      '{ prefixItems: [{}], contains: { type: string }, minContains: 0, unevaluatedItems: { type: boolean } }',
      [1, true, 'a'],
      [1, 2, 'a'],
      '/1 must be true or false',
    ],
    [
      '`items` in an alternative counts only where that holds',
      '{ anyOf: [{ items: { type: string } }, {}], unevaluatedItems: false }',
      ['a', 'b'],
      [1],
      '/0 is not allowed',
    ],
  ])('%s', async (_, schema, good, bad, fault) => {
    const faults = await judge(schema)
    expect(await faults(good)).toEqual([])
    expect(await faults(bad)).toEqual([fault])
  })

  test('a base counts the members of the subtype that includes it', async () => {
    const faults = await judge(
      `{ ${ref('Pet')} }`,
      `
Pet: { properties: { name: {} }, oneOf: [{ ${ref('Cat')} }, { ${ref('Dog')} }], unevaluatedProperties: false }
Cat: { ${ref('Pet')}, properties: { lives: {} }, required: [lives] }
Dog: { ${ref('Pet')}, properties: { bark: {} }, required: [bark] }`,
    )
    expect(await faults({ name: '', lives: 9 })).toEqual([])
    expect(await faults({ name: '', lives: 9, wings: 2 })).toContain('/wings is not a known field')
  })
})

describe('dynamic references', () => {
  const both = `{ properties: { pets: { ${ref('Pets')} }, tags: { ${ref('Tags')} } } }`
  const generics = (id) => `
Pet: { type: object, required: [name] }
Page:
  ${id('page')}
  properties: { data: { items: { $dynamicRef: '#item' } } }
  $defs: { item: { $dynamicAnchor: item } }
Pets: { ${ref('Page')}, $defs: { item: { $dynamicAnchor: item, ${ref('Pet')} } } }
Tags: { ${ref('Page')}, $defs: { item: { $dynamicAnchor: item, type: string } } }`
  const mixed = { pets: { data: [{ name: '' }, {}] }, tags: { data: ['', {}] } }
  const faultsOfMixed = ['/pets/data/1/name is required', '/tags/data/1 must be a string']

  test.each([
    ['with an $id', (name) => `$id: ${name}`],
    ['with no $id', () => ''],
  ])('each use of a generic schema %s gives it its own meaning', async (_, id) => {
    const faults = await judge(both, generics(id))
    expect(await faults(mixed)).toEqual(faultsOfMixed)
  })

  test('`export` writes each use as a schema of its own', async () => {
    const file = contractFile(
      both,
      generics(() => ''),
    )
    const { stdout } = await run(['export', file, '--to', 'openapi'])
    expect(stdout).toContain('Page_Pet:')
    expect(await (await judgeOf(scratch().file('exported.yaml', stdout)))(mixed)).toEqual(faultsOfMixed)
  })

  test.each([
    ['$dynamicAnchor: node', "$dynamicRef: '#node'"],
    ['$recursiveAnchor: true', "$recursiveRef: '#'"],
  ])('a schema extends one that recurs by %s at every depth', async (anchor, reference) => {
    const faults = await judge(
      '{ properties: { loose: { $ref: tree }, strict: { $ref: strict } } }',
      `
Tree: { $id: tree, ${anchor}, properties: { child: { ${reference} } } }
Strict: { $id: strict, ${anchor}, $ref: tree, unevaluatedProperties: false }`,
    )
    const tree = { child: { child: { typo: 1 } } }
    expect(await faults({ loose: tree, strict: tree })).toEqual(['/strict/child/child/typo is not a known field'])
  })

  test('an anchor that a reference is redirected to may itself be generic', async () => {
    const faults = await judge(
      '{ $ref: outer }',
      `
List: { $id: list, items: { $dynamicRef: '#item' }, $defs: { item: { $dynamicAnchor: item } } }
Boxes:
  $id: boxes
  $ref: list
  $defs:
    item: { $dynamicAnchor: item, properties: { held: { $dynamicRef: '#held' } } }
    held: { $dynamicAnchor: held }
Outer: { $id: outer, $ref: boxes, $defs: { held: { $dynamicAnchor: held, type: integer } } }`,
    )
    expect(await faults([{ held: 1 }, { held: '' }])).toEqual(['/1/held must be an integer'])
  })

  test('a `$ref` and a `$dynamicRef` side by side both apply', async () => {
    const faults = await judge(
      `{ ${ref('A')}, $dynamicRef: '#b' }`,
      '\nA: { required: [a] }\nB: { $dynamicAnchor: b, required: [b] }',
    )
    expect(await faults({})).toEqual(['/a is required', '/b is required'])
  })

  test('one that leads nowhere is reported', async () => {
    const { stdout } = await run(['check', contractFile("{ $dynamicRef: '#nowhere' }")])
    expect(stdout).toContain('Cannot follow "#nowhere"')
  })
})

describe('an empty enum', () => {
  test.each([
    ['{ enum: [] }', null],
    ['{ type: [string, "null"], enum: [] }', null],
    ['{ type: array, enum: [] }', []],
    ['{ const: a, enum: [] }', 'a'],
  ])('allows no value: %s', async (schema, value) => {
    const faults = await judge(`{ properties: { a: ${schema} } }`)
    expect(await faults({})).toEqual([])
    expect(await faults({ a: value })).toEqual(['/a is not allowed'])
  })

  test('is ignored before OpenAPI 3.1', async () => {
    expect(await (await judge('{ type: string, enum: [] }', '', '3.0.3'))('a')).toEqual([])
  })
})
