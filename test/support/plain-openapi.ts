import { onTestFinished } from 'vitest'
import { mock } from '../../src/index.js'
import { scratch } from './command.js'

export const [string, integer, boolean] = [{ type: 'string' }, { type: 'integer' }, { type: 'boolean' }]
export const time = { type: 'string', format: 'date-time' }
export const oneOf = (...values) => ({ type: 'string', enum: values })
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` })
export const list = (items) => ({ type: 'array', items })

/** A name that ends in `!` is required. */
export function object(properties) {
  const names = Object.keys(properties)
  const bare = (name) => name.replace(/!$/, '')
  return {
    type: 'object',
    required: names.filter((name) => name.endsWith('!')).map(bare),
    properties: Object.fromEntries(names.map((name) => [bare(name), properties[name]])),
  }
}

export const json = (schema, more) => ({ description: '', content: { 'application/json': { schema, ...more } } })

/** An OpenAPI document with no `x-ninefold`, from operations by name, such as `'GET /pets': { reply, query }`. */
export function plainOpenApi(operations, schemas = {}, root = {}) {
  const paths = {}
  for (const [name, given] of Object.entries(operations)) {
    const { body, reply, example, status, query = {}, path: types = {}, headers, responses, ...rest } = given
    const [method, path] = name.split(' ')
    const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, key]) => ({
      name: key,
      in: 'path',
      required: true,
      schema: types[key] ?? string,
    }))
    const inQuery = Object.entries(query).map(([key, schema]) => ({
      name: key.replace(/!$/, ''),
      in: 'query',
      required: key.endsWith('!'),
      schema,
    }))
    const success = { ...(reply ? json(reply, { example }) : { description: '' }), headers }
    paths[path] ??= {}
    paths[path][method.toLowerCase()] = {
      requestBody: body && { content: json(body).content },
      responses: { [status ?? (reply ? 200 : 204)]: success, ...responses },
      ...rest,
      parameters: [...inPath, ...inQuery, ...(rest.parameters ?? [])],
    }
  }
  const document = { openapi: '3.1.0', info: { title: 'Test', version: '1' }, paths, components: { schemas }, ...root }
  return scratch().file('api.json', JSON.stringify(document))
}

/** A way to call the service at `url`: `await api('POST /pets', body)` gives `{ status, headers, body }`. */
export const clientOf = (url) => async (request, body, headers) => {
  const [method, path] = request.split(' ')
  const reply = await fetch(new URL(path, url), {
    method,
    headers: { ...(body && { 'content-type': 'application/json' }), ...headers },
    body: body && JSON.stringify(body),
  })
  const text = await reply.text()
  const isJson = reply.headers.get('content-type')?.includes('json')
  return { status: reply.status, headers: Object.fromEntries(reply.headers), body: isJson ? JSON.parse(text) : text }
}

/** Mocks such a document until the test ends. */
export async function mocked(operations, schemas, root, options) {
  const service = await mock(plainOpenApi(operations, schemas, root), { port: 0, ...options })
  onTestFinished(() => service.close())
  return Object.assign(clientOf(service.url), { service })
}
