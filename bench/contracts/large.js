const FIELDS = 46

const reference = (name) => ({ $ref: `#/components/schemas/${name}` })
const json = (schema, example) => ({ 'application/json': { schema, example } })
const prose = (subject, times) => `What a caller should know about ${subject}, in a sentence. `.repeat(times).trim()

const KINDS = [
  [{ type: 'string', maxLength: 200 }, 'Some text'],
  [{ type: 'integer', minimum: 0 }, 42],
  [{ type: 'boolean' }, true],
  [{ type: 'string', format: 'date-time', nullable: true }, '2026-01-01T00:00:00Z'],
  [{ type: 'string', enum: ['open', 'closed', 'merged'] }, 'open'],
  [{ type: 'array', items: { type: 'string' } }, ['first', 'second']],
]

const fieldsOf = (count, each) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`field_${index}`, each(KINDS[index % KINDS.length], index)]),
  )

function recordSchema(name) {
  const fields = fieldsOf(FIELDS, ([schema, example]) => ({ ...schema, description: prose(name, 2), example }))
  const properties = { id: { type: 'integer', readOnly: true }, ...fields }
  return { type: 'object', required: ['id', 'field_0'], properties }
}

function pathsOf(name) {
  const example = { id: 1, ...fieldsOf(FIELDS, ([, value]) => value) }
  const { properties } = recordSchema(name)
  const input = { type: 'object', properties: fieldsOf(FIELDS / 2, (_, index) => properties[`field_${index}`]) }
  const refusal = { description: 'Refused', content: json(reference('Error')) }
  const operation = (verb, status, content, more) => ({
    operationId: `${verb}-${name}`,
    description: prose(`how to ${verb} ${name}`, 8),
    ...more,
    responses: { [status]: { description: 'Done', content }, 404: refusal, 422: refusal },
  })
  const one = json(reference(name), example)
  const query = ['page', 'per_page'].map((each) => ({ name: each, in: 'query', schema: { type: 'integer' } }))
  const parameters = [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }]
  const requestBody = { content: json(input) }
  return {
    [`/${name}s`]: {
      get: operation('list', 200, json({ type: 'array', items: reference(name) }, [example]), { parameters: query }),
      post: operation('create', 201, one, { requestBody }),
    },
    [`/${name}s/{id}`]: {
      get: operation('read', 200, one, { parameters }),
      patch: operation('update', 200, one, { parameters, requestBody }),
      delete: operation('delete', 204, undefined, { parameters }),
    },
  }
}

/** Letters, since a number in a path may be taken for an id. */
export const resourceName = (index) => `${String.fromCharCode(97 + Math.floor(index / 26), 97 + (index % 26))}widget`

/** OpenAPI with five operations for each resource, whose behaviour is all left to inference. 1,000 make 10 MB of JSON. */
export function largeContract(operations) {
  const names = Array.from({ length: operations / 5 }, (_, index) => resourceName(index))
  const error = { type: 'object', properties: { message: { type: 'string' } } }
  return {
    openapi: '3.0.3',
    info: { title: 'Large', version: '1' },
    paths: Object.assign({}, ...names.map(pathsOf)),
    components: { schemas: { Error: error, ...Object.fromEntries(names.map((name) => [name, recordSchema(name)])) } },
  }
}
