import { lazy } from '../base/memo.js'
import { wordsOf } from '../base/words.js'
import type { Content, Declared, Parameter, Response } from '../model/declared.js'
import type { Endpoint } from '../model/endpoints.js'
import type { Schema } from '../model/schema.js'
import { unquoted } from '../schema/examples.js'
import { ANYTHING } from '../schema/members.js'
import { type PathShape, shapeOfPath } from './paths.js'
import { hasProperties, itemsOf, schemaLike } from './schemas.js'

/** An endpoint as inference reads it. */
export interface Operation extends PathShape {
  readonly endpoint: Endpoint
  readonly declared: Declared
  readonly method: string
  readonly path: string
  readonly query: readonly Parameter[]
  readonly success: Response | undefined
  /** The JSON of `success`. */
  readonly reply: () => Schema | undefined
  readonly request: () => Schema | undefined
}

/** As much of an operation as the rules for lists need. An ordinary document can give this much too. */
export type ListOperation = Pick<Operation, 'path' | 'pathParameters' | 'query' | 'success' | 'reply'>

export function operationOf(endpoint: Endpoint, declared: Declared): Operation {
  const successes = declared.responses
    .filter(({ status }) => status.startsWith('2'))
    .sort((a, b) => (a.status < b.status ? -1 : 1))
  const success =
    successes[0] ??
    (declared.responses.length === 1 ? declared.responses.find(({ status }) => status === 'default') : undefined)
  return {
    endpoint,
    declared,
    method: endpoint.method,
    path: endpoint.path,
    ...shapeOfPath(endpoint.path, declared),
    query: declared.parameters.filter((parameter) => parameter.in === 'query'),
    success,
    reply: lazy(() => schemaIn(structuredIn(success?.content))),
    request: lazy(() => {
      const content = declared.body?.content ?? []
      return schemaIn(
        content.find(isJsonContent) ??
          content.find(({ mediaType }) => /form/i.test(mediaType)) ??
          structuredIn(content),
      )
    }),
  }
}

export const isJsonContent = ({ mediaType }: Content): boolean => /[/+]json\b(?!-seq|l)|^\*\/\*$/i.test(mediaType)

/** The content that can hold a record: JSON, or else XML whose members are described. */
export const structuredIn = (contents: readonly Content[] = []): Content | undefined =>
  contents.find(isJsonContent) ??
  contents.find(
    ({ mediaType, schema }) => /[/+]xml\b/i.test(mediaType) && schema && hasProperties(itemsOf(schema) ?? schema),
  )

/** A content's schema or, where that says nothing of its members, one like its example. */
export function schemaIn(content: Content | undefined): Schema | undefined {
  if (!content) return undefined
  const { schema } = content
  if (schema && hasProperties(itemsOf(schema) ?? schema)) return schema
  const example = content.examples[0]?.value
  return example === undefined ? (schema ?? ANYTHING) : schemaLike(unquoted(example))
}

export const stemOf = (segments: readonly string[]): string => segments.join('/')

/** The words in which the contract names what an operation does. */
export const verbsOf = ({ declared }: Operation): string[] =>
  wordsOf(`${declared.operationId ?? ''} ${declared.summary ?? ''}`)

export const declaresStatus = ({ declared }: Operation, status: string): boolean =>
  declared.responses.some((response) => response.status === status)

export const replyHeader = ({ success }: ListOperation, name: RegExp): string | undefined =>
  success?.headers.find((header) => name.test(header.name))?.name

export const requestHeader = ({ declared }: Operation, name: RegExp): string | undefined =>
  declared.parameters.find((parameter) => parameter.in === 'header' && name.test(parameter.name))?.name
