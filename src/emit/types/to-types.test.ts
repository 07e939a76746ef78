import ts from 'typescript'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/command.js'
import { replied, withReferences } from '../../../test/support/diff.js'
import { holds } from '../../../test/support/effects.js'
import { contractIn, edited, exampleText } from '../../../test/support/examples.js'
import { loadOpenApi } from '../../../test/support/openapi.js'
import { contractOf } from '../../../test/support/service.js'
import { toTypes } from './to-types.js'

/** The compiler's complaints. A line that must not compile stands under `@ts-expect-error`. */
function complaintsAbout(contract, use) {
  const { file } = scratch()
  file('contract.ts', toTypes(contract))
  const options = {
    strict: true,
    noEmit: true,
    types: [],
    lib: ['lib.es5.d.ts'],
    target: ts.ScriptTarget.ES2022,
    skipLibCheck: true,
  }
  const program = ts.createProgram([file('use.ts', `import type * as api from './contract'\n${use}`)], options)
  return ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '))
}

test('the types of a contract compile, and a wrong field, state or role does not', () => {
  const use = `
    const input: api.OrderInput = { customer_id: 'c', currency: 'EUR', lines: [{ sku: 'A', quantity: 1, unit_price: 2 }] }
    const patch: api.CustomerPatch = { tier: null }
    declare const event: api.EventBody
    const state: api.OrderState = event.data.status
    const secret: string = ({} as api.Contract['resources']['Webhook']['record']).secret
    const item: api.Order = {} as api.Contract['endpoints']['GET /orders']['reply']
    const error: api.Contract['error'][] = ['not found', 'order_locked']
    // @ts-expect-error
    event.data.totl
    // @ts-expect-error
    const owned: api.OrderInput = { ...input, total: 1 }
    // @ts-expect-error
    const hidden = ({} as api.Webhook).secret
    // @ts-expect-error
    const move: api.Contract['resources']['Order']['move'] = 'refund'
    // @ts-expect-error
    const role: api.Role = 'owner'`
  expect(complaintsAbout(contractIn(exampleText('orders')), use)).toEqual([])
})

test('a handler gets bodies without their wrappers', () => {
  const text = edited(
    exampleText('loans'),
    ['| Only if | Since |', '| Handler | Since |'],
    ["`self.phase == 'asked'`", ''],
    ['replace Tool | Tool | 200 | Tool | keeper |', 'replace Tool | Tool | 200 | Tool | keeper | swap'],
  )
  const use = `
    declare const swap: api.Contract['handlers']['swap']
    const all: [string, string, string | undefined, number] = [swap.input.name, swap.params.code, swap.self.lock_code, swap.reply.deposit]
    // @ts-expect-error
    swap.reply.lock_code`
  expect(complaintsAbout(contractIn(text), use)).toEqual([])
})

test('the handler of a move gets the type of its record', () => {
  const use = `
    declare const hold: api.Contract['moveHandlers']['expired']
    const state: api.HoldState = hold.state
    // @ts-expect-error
    hold.text`
  expect(complaintsAbout(contractIn(contractOf(holds({ handler: 'expired' }))), use)).toEqual([])
})

test('names and text from OpenAPI stay names and text', async () => {
  const { contract } = await loadOpenApi(`
paths:
  "/it's":
    get:
      responses: { '200': { description: A, content: { application/json: { schema: { $ref: '#/components/schemas/Contract' } } } } }
components:
  schemas:
    2fa.code: { enum: ["it's", 'a\\b', 1, null] }
    Contract:
      description: Ends a comment */ early
      required: [big, a-b]
      properties:
        big: { type: integer, format: int64 }
        a-b: { type: array, items: { oneOf: [{ $ref: '#/components/schemas/2fa.code' }, { $ref: '#/components/schemas/Contract' }] } }`)
  const use = `const reply: api.Contract['endpoints']["GET /it's"]['reply'] = { big: 1n, 'a-b': ["it's", 'a\\\\b', null, { big: 1, 'a-b': [] }] }`
  expect(complaintsAbout(contract, use)).toEqual([])
})

const contractWith = async (schemas) =>
  (await loadOpenApi(withReferences(`${replied('@Root')}\ncomponents:\n  schemas:${schemas}`))).contract

// biome-ignore format: one case a line
test.each([
  ['{ required: [en], properties: { en: { type: string } }, additionalProperties: { type: string } }', "{ en: 'a', cy: 'b' }", "{ en: 'a', cy: 1 }"],
  ['{ properties: { id: { type: integer } }, additionalProperties: { type: string } }', "{ id: 1, cy: 'b' }", "{ id: 'a' }"],
  ['{ properties: { id: { type: integer } }, additionalProperties: true }', '{ id: 1, more: [] }', "{ id: 'a' }"],
  ['{ properties: { id: { type: integer } }, patternProperties: { "^x-": { type: string } }, additionalProperties: false }', "{ id: 1, 'x-a': 'b' }", "{ 'x-a': true }"],
  ['{ allOf: [{ properties: { id: { type: integer } } }], unevaluatedProperties: { type: string } }', "{ id: 1, cy: 'b' }", '{ cy: true }'],
  ['{ properties: { next: @Root }, additionalProperties: { type: string } }', "{ next: { cy: 'b' } }", '{ next: { cy: 1 } }'],
  ['{ required: [id], properties: { name: { type: string } } }', '{ id: 1 }', "{ id: 1, nmae: 'a' }"],
  ['{ additionalProperties: { type: string } }', "{ cy: 'b' }", '{ cy: 1 }'],
])('the type of %s takes %s, and not %s', async (schema, valid, invalid) => {
  const use = `const valid: api.Root = ${valid}\n// @ts-expect-error\nconst invalid: api.Root = ${invalid}`
  expect(complaintsAbout(await contractWith(`\n    Root: ${schema}`), use)).toEqual([])
})

test.each([
  ['a mapping names', 'discriminator: { propertyName: kind, mapping: { lorry: Lorry } }'],
  ['go by their names', 'discriminator: { propertyName: kind }'],
  ['their parent lists', 'oneOf: [@Lorry]'],
])('children that %s have types, and are values of their parent', async (_, link) => {
  const contract = await contractWith(`
    Root: { required: [kind], properties: { kind: { type: string } }, ${link} }
    Motor: { allOf: [@Root, { properties: { fuel: { type: string } } }] }
    Lorry: { allOf: [@Motor, { required: [axles], properties: { axles: { type: integer }, tows: @Root } }] }`)
  const use = `
    const lorry: api.Lorry = { kind: 'lorry', axles: 2, tows: { kind: 'lorry', axles: 1 } }
    const reply: api.Contract['endpoints']['GET /a']['reply'] = { kind: 'lorry', fuel: 'oil', axles: 2 }
    const kind: string = reply.kind
    // @ts-expect-error
    const bare: api.Lorry = { axles: 2 }`
  expect(complaintsAbout(contract, use)).toEqual([])
})
