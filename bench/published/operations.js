// Lists the operations of an OpenAPI 2 or 3 document in one form.
const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'query']
const SWAGGER_DELIMITERS = { csv: ',', ssv: ' ', tsv: '\t', pipes: '|' }
const STYLE_DELIMITERS = { spaceDelimited: ' ', pipeDelimited: '|' }

export const FORM = 'application/x-www-form-urlencoded'
export const essence = (mediaType = '') => mediaType.split(';')[0].trim().toLowerCase()
export const isJson = (mediaType) => /^[^*]+[/+]json$/.test(essence(mediaType))

/** A path with the names of its parameters taken out. */
export const template = (path) => path.replace(/\{[^}]*\}/g, '{}')

const contentOf = (mediaTypes, schema) => Object.fromEntries(mediaTypes.map((type) => [type, { schema }]))
const orJson = (mediaTypes) => (mediaTypes?.length ? mediaTypes : ['application/json'])

function swaggerParameter({ name, in: place, required, collectionFormat = 'csv', ...schema }) {
  return { name, in: place, required, schema, delimiter: SWAGGER_DELIMITERS[collectionFormat] }
}

function openApiParameter(parameter) {
  const { style = ['query', 'cookie'].includes(parameter.in) ? 'form' : 'simple', explode = style === 'form' } =
    parameter
  const delimiter = explode && style !== 'simple' ? undefined : (STYLE_DELIMITERS[style] ?? ',')
  return { ...parameter, style, delimiter }
}

function swaggerBody(parameters, consumes) {
  const body = parameters.find((parameter) => parameter.in === 'body')
  if (body) return { required: body.required, content: contentOf(orJson(consumes), body.schema) }
  const fields = parameters.filter((parameter) => parameter.in === 'formData').map(swaggerParameter)
  if (fields.length === 0) return undefined
  const properties = Object.fromEntries(fields.map(({ name, schema }) => [name, schema]))
  const required = fields.filter((field) => field.required).map(({ name }) => name)
  const multipart =
    fields.some(({ schema }) => schema.type === 'file') ||
    (consumes?.includes('multipart/form-data') && !consumes.includes(FORM))
  return {
    required: required.length > 0,
    content: contentOf([multipart ? 'multipart/form-data' : FORM], { type: 'object', properties, required }),
  }
}

function fromSwagger(document, operation, parameters) {
  const produces = orJson(operation.produces ?? document.produces)
  return {
    parameters: parameters.filter((parameter) => !['body', 'formData'].includes(parameter.in)).map(swaggerParameter),
    body: swaggerBody(parameters, operation.consumes ?? document.consumes),
    responses: Object.entries(operation.responses ?? {}).map(([status, { schema, headers }]) => [
      status,
      { headers, content: schema && contentOf(produces, schema) },
    ]),
  }
}

function fromOpenApi(_document, operation, parameters) {
  return {
    parameters: parameters.map(openApiParameter),
    body: operation.requestBody,
    responses: Object.entries(operation.responses ?? {}),
  }
}

function describe(document, path, method) {
  const operation = document.paths[path][method]
  const declared = [...(document.paths[path].parameters ?? []), ...(operation.parameters ?? [])]
  const overridden = [
    ...new Map(declared.map((parameter) => [`${parameter.in} ${parameter.name}`, parameter])).values(),
  ]
  const { parameters, body, responses } = (document.swagger ? fromSwagger : fromOpenApi)(
    document,
    operation,
    overridden,
  )
  const schemes = document.securityDefinitions ?? document.components?.securitySchemes ?? {}
  const inPath = (name) => parameters.find((parameter) => parameter.in === 'path' && parameter.name === name)
  return {
    method: method.toUpperCase(),
    path,
    pathParameters: [...path.matchAll(/\{([^}]*)\}/g)].map(([, name]) => ({
      name,
      schema: { type: 'string' },
      ...inPath(name),
    })),
    requiredParameters: parameters.filter((parameter) => parameter.in !== 'path' && parameter.required),
    acceptSchema: parameters.find((parameter) => parameter.in === 'header' && /^accept$/i.test(parameter.name))?.schema,
    body,
    security: (operation.security ?? document.security ?? []).map((requirement) =>
      Object.keys(requirement).map((name) => schemes[name]),
    ),
    successes: responses
      .filter(([status]) => /^[23]/.test(status))
      .map(([status, response]) => ({
        status: status.toUpperCase(),
        headers: response?.headers ?? {},
        content: response?.content ?? {},
      })),
  }
}

export function listOperations(document) {
  return Object.entries(document.paths ?? {})
    .filter(([path]) => path.startsWith('/'))
    .flatMap(([path, item]) =>
      Object.keys(item ?? {})
        .filter((key) => METHODS.includes(key))
        .map((method) => describe(document, path, method)),
    )
}

/** The JSON schema of an operation's first success, if it has one. */
export const replySchema = ({ successes }) =>
  Object.entries(successes[0]?.content ?? {}).find(([type]) => isJson(type))?.[1]?.schema
