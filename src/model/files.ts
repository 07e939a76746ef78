import { isObject, type Json } from '../base/json.js'
import { memo } from '../base/memo.js'
import type { Endpoint } from './endpoints.js'
import type { Field, Shape } from './resources.js'
import type { Schema } from './schema.js'

/** A file as replies, events and expressions have it. */
export type FileDescription = { readonly name: string; readonly type: string; readonly size: number }

export const MULTIPART = 'multipart/form-data'

/** The type `file`, with no bounds. */
export const FILE: Schema = {
  type: 'object',
  file: {},
  properties: new Map<string, Schema>([
    ['name', { type: 'string' }],
    ['type', { type: 'string' }],
    ['size', { type: 'integer' }],
  ]),
  required: ['name', 'type', 'size'],
}

export const isFile = (value: Json | undefined): value is FileDescription =>
  isObject(value) && typeof value.name === 'string' && typeof value.type === 'string' && typeof value.size === 'number'

/** A file without what a service keeps beside its description. */
export const describeFile = ({ name, type, size }: FileDescription): FileDescription => ({ name, type, size })

export const fileFieldsOf: (shape: Shape) => readonly Field[] = memo(({ fields }: Shape) =>
  [...fields.values()].filter(({ schema }) => schema.file),
)

export const takesFiles = ({ request }: Endpoint): boolean => request.kind === 'shape' && request.multipart === true

export const servesFile = ({ response }: Endpoint): boolean => response.kind === 'file'

/** Whether a media type, or a range of them, lies within one of `ranges`. */
export const isAmongTypes = (type: string, ranges: readonly string[]): boolean =>
  ranges.some((range) => range === type || (range.endsWith('/*') && type.startsWith(range.slice(0, -1))))
