import { responseFor } from '../../model/declared.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isJsonType } from '../../wire/media-type.js'
import type { Cell } from './cell.js'
import type { Known } from './known.js'
import type { Route } from './routes.js'
import type { TemplateBlock } from './tables.js'

/** What an endpoint that does `reply` sends: nothing but its template, whatever OpenAPI declares. */
export function compileReply(
  { report }: Known,
  route: Route,
  block: TemplateBlock | undefined,
): Pick<Endpoint, 'response' | 'replyMediaType'> {
  const { row, response } = route
  const refuse = (cell: Cell | undefined, column: string, hint: string): undefined =>
    cell && report.add('bad-payload', cell.at, `${nameOf(route)} does "reply", so it cannot have ${column}.`, hint)
  refuse(row.selects, 'Selects', 'It works on no record. To refuse a request, use "Only if".')
  refuse(row.handler, 'a Handler', 'For a function that answers, write "custom" under Does.')
  if (response.kind === 'shape')
    refuse(row.response, 'a Response', 'Clear this cell, and write a template "Reply body".')
  if (!block) return { response: isOpen(response) ? response : { kind: 'none' } }
  const isText = typeof block.json === 'string'
  const mediaType = block.mediaType ?? declaredType(route, isText)
  if (mediaType !== undefined && !/^[\w.+-]+\/[\w.+-]+$/.test(mediaType))
    report.addOnce(
      'bad-value',
      block.at,
      `"${mediaType}" is not a media type.`,
      'Write one such as text/plain, with no parameters.',
    )
  else if (mediaType !== undefined && !isJsonType(mediaType) && !isText)
    report.addOnce(
      'bad-template',
      block.at,
      `A reply as ${mediaType} must be one string.`,
      'Write the text in double quotes, or send it as JSON.',
    )
  return { response, replyMediaType: mediaType === 'application/json' ? undefined : mediaType }
}

/** The media type that OpenAPI declares for the reply, if the template can be sent in it. */
function declaredType({ row: { given, status } }: Route, isText: boolean): string | undefined {
  const reply = given && responseFor(given.declared, Number(status?.text ?? ifStated(given.status)))
  const types = (reply?.content ?? [])
    .map(({ mediaType }) => mediaType.replace(/\s*;.*/, ''))
    .filter((type) => !type.includes('*'))
  return types.find(isJsonType) ?? types.find((type) => isText && type.startsWith('text/'))
}
