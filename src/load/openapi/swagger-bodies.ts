import { lazy } from '../../base/memo.js'
import type { Body, Content } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import type { Node } from '../yaml/node.js'
import { asMeant } from './content.js'
import { collectionFormatOf } from './parameters.js'
import type { Reading } from './reading.js'
import { readSchema, schemaIn } from './schema.js'
import { isSet } from './schema-constraints.js'

const [JSON_TYPE, FORM, MULTIPART] = ['application/json', 'application/x-www-form-urlencoded', 'multipart/form-data']

const isForm = (mediaType: string): boolean => mediaType.startsWith(FORM) || mediaType.startsWith('multipart/')

function mediaTypes(key: 'consumes' | 'produces', operation: Node, { references }: Reading): string[] {
  const listed = operation.get(key).exists ? operation.get(key) : references.root.get(key)
  return listed.text ? [listed.text] : listed.items().flatMap((item) => item.text ?? [])
}

/** The body that OpenAPI 2.0 writes as parameters `in: body` or `in: formData`. */
export function swaggerBody(parameters: readonly Node[], operation: Node, reading: Reading): Body | undefined {
  const consumes = mediaTypes('consumes', operation, reading)
  const body = parameters.find((node) => node.get('in').value === 'body')
  if (body) {
    const content = contentOf(body, consumes.length > 0 ? consumes : [JSON_TYPE], reading)
    return { required: isSet(body.get('required')), content, at: body.at }
  }
  const fields = parameters.filter((node) => node.get('in').value === 'formData')
  if (!fields[0]) return undefined
  const { at } = fields[0]
  const nameOf = (field: Node): string => String(field.get('name').value)
  const required = fields.filter((field) => isSet(field.get('required'))).map(nameOf)
  const properties = new Map(fields.map((field) => [nameOf(field), readSchema(field, reading)]))
  const schema: Schema = { type: 'object', properties, required, at }
  const lists = fields.filter((field) => field.get('type').value === 'array')
  const encoding = new Map(lists.map((field) => [nameOf(field), collectionFormatOf(field, 'form')]))
  const hasFile = fields.some((field) => field.get('type').value === 'file')
  const forms = new Set([...(hasFile ? [MULTIPART] : []), ...consumes.filter(isForm)])
  const content = (forms.size > 0 ? [...forms] : [FORM]).map((mediaType) => ({
    mediaType,
    schema,
    encoding,
    examples: [],
    at,
  }))
  return { required: required.length > 0, content, at }
}

export function swaggerContent(response: Node, operation: Node, reading: Reading): Content[] {
  const shown = response
    .get('examples')
    .entries()
    .map(([mediaType]) => mediaType)
    .filter((key) => key.includes('/'))
  if (!response.get('schema').exists) return contentOf(response, shown, reading)
  const produces = mediaTypes('produces', operation, reading)
  return contentOf(response, produces.length > 0 ? produces : [JSON_TYPE], reading)
}

function contentOf(owner: Node, types: readonly string[], reading: Reading): Content[] {
  const schema = lazy(() => schemaIn(owner.get('schema'), reading))
  return types.map((mediaType) => {
    const { value } = owner.get('examples').get(mediaType)
    return {
      mediaType,
      get schema(): Schema | undefined {
        return schema()
      },
      examples: value === undefined ? [] : [asMeant({ value }, mediaType, schema)],
      at: owner.at,
    }
  })
}
