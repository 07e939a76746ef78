import type { Position } from '../../base/position.js'
import type { Contract } from '../../model/contract.js'
import type { Content, Encoding } from '../../model/declared.js'
import type { Endpoint } from '../../model/endpoints.js'
import { MULTIPART } from '../../model/files.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { content, impliedHeader, type WireParameter, type WireResponse } from './described.js'

const BINARY: Schema = { type: 'string', format: 'binary' }

/** The multipart form of a request, in which each file is a part with its content. */
export function multipartContent(input: Schema, at: Position): Content {
  const flat = flatten(input)
  const encoding = new Map<string, Encoding>()
  const properties = [...(flat.properties ?? [])].map(([name, member]): [string, Schema] => {
    const { file } = member
    if (file?.types) encoding.set(name, { contentType: file.types.join(', ') })
    if (!file) return [name, member]
    const sizes = { minLength: file.least, maxLength: file.most }
    return [name, { ...member, ...BINARY, ...sizes, properties: undefined, required: undefined, nullable: undefined }]
  })
  const schema = { ...flat, properties: new Map(properties) }
  return { ...content(MULTIPART, schema, at, `${input.ref?.name}Upload`), encoding }
}

/** Whether a request for a new record must have a file, so that it can only be multipart. */
export function needsUpload({ does }: Endpoint, input: Schema): boolean {
  const { required = [], properties } = flatten(input)
  const isNeeded = (name: string): boolean => Boolean(properties?.get(name)?.file && !properties.get(name)?.nullable)
  return does.kind === 'create' && required.some(isNeeded)
}

/** The media types in which an endpoint serves a file. It has none if it serves no file. */
export function fileContent({ shapes }: Contract, { response, at }: Endpoint): Content[] {
  const file =
    response.kind === 'file' ? shapes.get(response.shape)?.fields.get(response.field)?.schema.file : undefined
  return file ? (file.types ?? ['*/*']).map((type) => content(type, BINARY, at)) : []
}

/** The request headers of a download. */
export const downloadParameters = ({ at }: Endpoint): WireParameter[] => [
  impliedHeader('Range', 'One range of bytes, such as `bytes=0-1023`.', at),
  impliedHeader('If-Range', 'An ETag. If the file has another by now, all of it is sent.', at),
  impliedHeader('If-None-Match', 'An ETag. If the file still has it, the answer is 304.', at),
]

/** The replies of a download, given the plain one that sends the whole file. */
export function downloadReplies(plain: WireResponse): WireResponse[] {
  const { at } = plain
  const tag = impliedHeader('ETag', 'Changes whenever the file does.', at)
  const range = impliedHeader('Content-Range', 'Which bytes these are, and how many the file has.', at)
  const headers = [
    tag,
    impliedHeader('Content-Disposition', '`attachment`, with the name of the file.', at),
    impliedHeader('Accept-Ranges', '`bytes`.', at),
    ...plain.headers,
  ]
  const other = { ...plain, implied: true }
  return [
    { ...plain, headers },
    { ...other, status: '206', description: 'The range that was asked for.', headers: [range, ...headers] },
    { ...other, status: '304', description: 'The file has not changed.', headers: [tag], content: [] },
    {
      ...other,
      status: '416',
      description: 'The range starts past the end of the file.',
      headers: [range],
      content: [],
    },
  ]
}
