import type { Endpoint } from '../../model/endpoints.js'
import { servesFile } from '../../model/files.js'
import { type HttpReply, type HttpRequest, headerOf } from './message.js'
import { claimOn, showValue, type Verdict, verdictIf } from './verdict.js'

/** The statuses that any download may have, each with the request header that calls for it. */
const CALLED_FOR = new Map([
  [206, 'range'],
  [416, 'range'],
  [412, 'if-match'],
])

/** Whether a status is one that the request's own headers allow a download to have. */
export const isCalledFor = (endpoint: Endpoint, request: HttpRequest, { status }: HttpReply): boolean =>
  servesFile(endpoint) && headerOf(request, CALLED_FOR.get(status) ?? '') !== undefined

/** The headers without which a browser may run a file, each with what it must say. */
const INERT: readonly (readonly [header: string, pattern: RegExp, words: string])[] = [
  ['Content-Disposition', /^\s*attachment\b/i, 'attachment'],
  ['X-Content-Type-Options', /^\s*nosniff\s*$/i, 'nosniff'],
  ['Content-Security-Policy', /(?:^|[;,])\s*sandbox\b(?![^;,]*allow-scripts)/i, 'sandbox'],
]

/** Checks the headers that every reply with a file's content has. */
export const judgeDownloadHeaders = (endpoint: Endpoint, reply: HttpReply): Verdict[] => [
  ...INERT.map(([header, pattern, words]) => {
    const sent = headerOf(reply, header)
    return verdictIf(
      claimOn('file_served_active', endpoint),
      pattern.test(sent ?? ''),
      `${header}: ${words}`,
      showValue(sent),
    )
  }),
  verdictIf(claimOn('wrong_etag', endpoint), headerOf(reply, 'etag') !== undefined, 'the header ETag', 'none'),
]
