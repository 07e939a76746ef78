import { expect, test } from 'vitest'
import { boolean, integer, json, list, mocked, object, oneOf, string } from '../support/plain-openapi.js'

const Kite = object({ id: integer, 'name!': string })
const reason = expect.stringContaining('name is required')

const refusing = (responses, onRead) =>
  mocked({
    'POST /kites': { body: Kite, reply: Kite, responses },
    'GET /kites/{id}': { reply: Kite, responses: onRead },
  })

test.each([
  [object({ code: integer, message: string }), { code: 400, message: reason }],
  [
    object({ code: oneOf('created', 'not_found', 'bad_request'), message: string }),
    { code: 'bad_request', message: reason },
  ],
  [object({ error: string }), { error: reason }],
  [
    { ...object({ detail: string }), anyOf: [object({ detail: oneOf('The account is closed.') })] },
    { detail: 'The account is closed.', message: reason },
  ],
  [{ ...object({ message: oneOf('No.') }), additionalProperties: false }, { message: 'No.' }],
  [
    {
      oneOf: [
        object({ 'issue!': oneOf('ACCOUNT_CLOSED'), message: oneOf('It is closed.') }),
        object({ 'issue!': oneOf('INVALID_PARAMETER'), message: oneOf('It is wrong.') }),
      ],
    },
    { issue: 'INVALID_PARAMETER', message: 'It is wrong.', detail: reason },
  ],
  [
    { ...object({ 'issue!': string, detail: string }), anyOf: [object({ issue: oneOf('BAD_INPUT') })] },
    { issue: 'BAD_INPUT', detail: reason },
  ],
  [
    object({ error: object({ type: oneOf('api_error', 'invalid_request_error'), message: string }) }),
    { error: { type: 'invalid_request_error', message: reason } },
  ],
  [
    object({ errors: list(object({ status: string, detail: string })) }),
    { errors: [{ status: '400', detail: reason }] },
  ],
  [object({ errors: list(string), success: boolean }), { errors: [reason], success: false }],
  [
    object({ Message: string, 'Elements!': list(string), request_id: string }),
    { Message: reason, Elements: [], request_id: expect.any(String) },
  ],
  [
    object({ message: string, errors: list(object({ field: string, message: string })) }),
    { message: reason, errors: [{ field: '/name', message: 'is required' }] },
  ],
])('the reason goes into the declared shape %#', async (schema, body) => {
  const api = await refusing({ 400: json(schema) })
  expect(await api('POST /kites', {})).toEqual({ status: 400, body, headers: expect.anything() })
})

test('each status has its own shape', async () => {
  const api = await refusing(
    { 422: json(object({ detail: list(object({ msg: string })) })) },
    { 404: json(object({ detail: string })) },
  )
  expect(await api('POST /kites', {})).toMatchObject({ status: 422, body: { detail: [{ msg: reason }] } })
  expect(await api('GET /kites/1')).toMatchObject({ status: 404, body: { detail: 'There is no Kite with this id.' } })
})

test('an operation that declares no error gets the contract’s usual one', async () => {
  const api = await refusing({ default: json(object({ message: string })) })
  expect(await api('GET /kites/1')).toMatchObject({ status: 404, body: { message: 'There is no Kite with this id.' } })
})

test.each([
  ['application/problem+json', 'application/problem+json', { message: expect.stringContaining('<b>') }],
  ['text/plain', 'text/plain; charset=utf-8', expect.stringMatching(/^[^{]*<b>/)],
  ['text/html', 'text/html; charset=utf-8', expect.stringMatching(/^[^{<]*&lt;b>/)],
])('an operation that declares its errors only as %s sends that', async (declared, type, body) => {
  const usual = { body: Kite, responses: { 400: json(object({ message: string })) } }
  const api = await mocked({
    'POST /a': usual,
    'POST /b': usual,
    'POST /c': {
      body: { ...Kite, additionalProperties: false },
      responses: { 400: { description: '', content: { [declared]: {} } } },
    },
  })
  const reply = await api('POST /c', { name: 'Delta', '<b>': 1 })
  expect(reply).toMatchObject({ status: 400, headers: { 'content-type': type }, body })
})

test('operations may differ', async () => {
  const api = await mocked({
    'POST /a': { body: Kite, responses: { 400: json(object({ message: string })) } },
    'POST /b': { body: Kite, responses: { 400: json(object({ message: string })) } },
    'POST /c': { body: Kite, responses: { 422: json(object({ error: string })) } },
  })
  expect(await api('POST /a', {})).toMatchObject({ status: 400, body: { message: reason } })
  expect(await api('POST /c', {})).toMatchObject({ status: 422, body: { error: reason } })
})

test('with no declared shape, the declared status has problem details', async () => {
  const api = await refusing({ 400: { description: 'Refused' } })
  expect(await api('POST /kites', {})).toMatchObject({
    status: 400,
    body: { detail: reason },
    headers: { 'content-type': 'application/problem+json' },
  })
})

test('a reused idempotency key is refused in the declared shape, with an id of the declared form', async () => {
  const responses = { 422: json(object({ message: string, request_id: { ...string, format: 'uuid' } })) }
  const parameters = [{ name: 'Idempotency-Key', in: 'header', schema: string }]
  const api = await mocked({
    'POST /kites': { body: Kite, reply: Kite, parameters, responses },
    'GET /kites/{id}': { reply: Kite },
  })
  await api('POST /kites', { name: 'Delta' }, { 'idempotency-key': 'k' })
  const { status, body } = await api('POST /kites', { name: 'Box' }, { 'idempotency-key': 'k' })
  expect([status, body]).toEqual([
    422,
    { message: expect.any(String), request_id: expect.stringMatching(/^[0-9a-f-]{36}$/) },
  ])
})
