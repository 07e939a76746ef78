import { locate } from '../../expr/holes.js'
import type { Content, Declared, Response } from '../../model/declared.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Template } from '../../model/expression.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { isJsonType } from '../../wire/media-type.js'

/** The media type that stands for a body: JSON, where there is a choice. */
export const mainContent = (contents: readonly Content[] = []): Content | undefined =>
  contents.find(({ mediaType }) => isJsonType(mediaType)) ?? contents[0]

export const successOf = ({ status }: Endpoint, { responses }: Declared): Response | undefined =>
  responses.find((reply) => reply.status === String(status)) ?? responses.find((reply) => reply.status.startsWith('2'))

/** The declared request without its wrapper. */
export const declaredInput = ({ templates }: Endpoint, { body }: Declared): Schema | undefined =>
  unwrap(body?.content, templates.request, 'input')

/** The declared reply without its wrapper, or one item of a list. */
export function declaredItem(endpoint: Endpoint, declared: Declared): Schema | undefined {
  const { does, templates } = endpoint
  const content = successOf(endpoint, declared)?.content
  if (does.kind !== 'list') return unwrap(content, templates.item, 'self')
  const items = unwrap(content, templates.list, 'items')
  return items && (flatten(items).items ?? {})
}

function unwrap(
  contents: readonly Content[] | undefined,
  template: Template | undefined,
  name: string,
): Schema | undefined {
  const content = mainContent(contents)
  const path = (template && locate(template.json, name)) ?? []
  const step = (outer: Schema, key: string | number): Schema =>
    (typeof key === 'number' ? flatten(outer).items : propertiesOf(outer).get(key)) ?? {}
  return content && path.reduce(step, content.schema ?? {})
}
