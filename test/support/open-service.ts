import { verify } from '../../src/api/verify.js'
import { fileOf, listening } from './verify.js'

export const text = { type: 'string' }
export const integer = { type: 'integer' }
export const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required })

const json = (schema) => ({ 'application/json': { schema } })

/**
 * A service that is written by hand and that only OpenAPI describes, as a real one is. It checks no input unless a test
 * has it do so.
 */
export class OpenService {
  /** Each request, as `METHOD /path`. */
  log = []
  tables = {}
  #paths = {}
  #routes = []
  #lastId = 100

  /** `document` has further members of the OpenAPI document, and `before(request)` may give the reply to any request. */
  constructor({ before, ...document } = {}) {
    this.before = before
    this.document = document
  }

  /** Adds an operation. `answer({ path, query, body, headers })` gives `[status, body, headers]`. */
  on(operation, { body, status = 200, reply, links, parameters = [], ...more }, answer = () => [status, {}]) {
    const [method, template] = operation.split(' ')
    const inPath = [...template.matchAll(/\{(\w+)\}/g)]
      .filter(([, name]) => !parameters.some((given) => given.name === name))
      .map(([, name]) => ({ name, in: 'path', required: true, schema: name.endsWith('id') ? integer : text }))
    this.#paths[template] ??= {}
    this.#paths[template][method.toLowerCase()] = {
      ...more,
      parameters: [...inPath, ...parameters],
      requestBody: body && { required: true, content: json(body) },
      responses: { [status]: { description: '', content: reply && json(reply), links }, '4XX': { description: '' } },
    }
    const pattern = new RegExp(`^${template.replace(/\{(\w+)\}/g, '(?<$1>[^/:]+)')}$`)
    this.#routes = [
      ...this.#routes.filter((route) => route.operation !== operation),
      { operation, method, pattern, answer },
    ]
    return this
  }

  /** Adds the usual operations on the records at `item`, such as `/orgs/{org}`, whose last parameter is `key`. */
  collection(
    item,
    { key = 'id', records = [], body = object({ name: text }), only = 'list create read update delete', refuse } = {},
  ) {
    const [, list, name, parameter] = /^(.*\/(\w+))\/\{(\w+)\}$/.exec(item)
    this.tables[name] = records
    const reply = object({ id: integer, ...body.properties }, ['id'])
    const find = (path) => records.find((record) => String(record[key]) === path[parameter])
    const found = (answer) => (request) => (find(request.path) ? answer(find(request.path), request) : [404, {}])
    const operations = {
      list: [`GET ${list}`, { reply: { type: 'array', items: reply } }, () => [200, records]],
      create: [
        `POST ${list}`,
        { body, reply, status: 201 },
        (request) => refuse?.(request.body, request.path) || [201, this.add(name, request.body)],
      ],
      read: [`GET ${item}`, { reply }, found((record) => [200, record])],
      update: [
        `PATCH ${item}`,
        { body: { ...body, required: [] }, reply },
        found((record, request) => [200, Object.assign(record, request.body, { id: record.id })]),
      ],
      delete: [
        `DELETE ${item}`,
        { status: 204 },
        found((record) => records.splice(records.indexOf(record), 1) && [204]),
      ],
    }
    for (const action of only.split(' ')) this.on(...operations[action])
    return this
  }

  add(table, values) {
    const record = { ...values, id: ++this.#lastId }
    this.tables[table].push(record)
    return record
  }

  get writes() {
    return this.log.filter((line) => !line.startsWith('GET '))
  }

  /** Starts the service, and gives its address and its document's file. */
  async start() {
    const document = { openapi: '3.1.0', info: { title: 'Open', version: '1' }, paths: this.#paths, ...this.document }
    const baseUrl = await listening(async (request, response) => {
      const [status, body, headers] = this.#answer(request, Buffer.concat(await request.toArray()).toString())
      response.writeHead(status, { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers })
      response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body))
    })
    return { baseUrl, file: fileOf(JSON.stringify(document), 'openapi.json') }
  }

  async verified(options) {
    const { baseUrl, file } = await this.start()
    return verify(file, { baseUrl, seed: 1, ...options })
  }

  #answer({ method, url, headers }, sent) {
    const { pathname, searchParams: query } = new URL(url, 'http://service.invalid')
    this.log.push(`${method} ${pathname}`)
    const early = this.before?.({ method, pathname, headers, sent })
    if (early) return early
    const route = this.#routes.find((one) => one.method === method && one.pattern.test(pathname))
    if (!route) return [404, {}]
    const path = { ...route.pattern.exec(decodeURI(pathname)).groups }
    try {
      const body = sent === '' ? {} : JSON.parse(sent)
      return body?.constructor === Object ? route.answer({ path, query, body, headers }) : [400, {}]
    } catch {
      return [400, {}]
    }
  }
}

export const unreachedIn = ({ endpoints }) => endpoints.filter(({ reached }) => !reached).map(({ name }) => name)
