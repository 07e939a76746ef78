import type { Headers } from './headers.js'
import { amountOf, objectOf, type Saved, textOf } from './saved.js'

/** Whether the browser took the reply from its cache without asking the service. Each tool shows that in its own way. */
export function isFromCache(entry: Saved, replyHeaders: Headers, creator: string): boolean {
  const isMarked = Boolean(entry._fromCache) || textOf(entry._fetchType).endsWith('Cache')
  // Playwright subtracts the size of the headers from the 0 bytes that came.
  const isOfPlaywright =
    amountOf(objectOf(entry.response).bodySize) < -1 && objectOf(entry.response)._transferSize === 0
  const mayBeCached = /max-age=[1-9]/.test(replyHeaders['cache-control'] ?? '') || 'expires' in replyHeaders
  const isOfFirefox = creator === 'Firefox' && entry.time === 0 && !entry.serverIPAddress && mayBeCached
  return isMarked || isOfPlaywright || isOfFirefox
}

/** Whether a saved 200 was a 304 on the wire. Playwright saves the status and the body that the page got. */
export function wasNotModified(response: Saved, requestHeaders: Headers, replyHeaders: Headers): boolean {
  const isConditional = 'if-none-match' in requestHeaders || 'if-modified-since' in requestHeaders
  if (response.status !== 200 || !isConditional) return false
  const content = objectOf(response.content)
  if (response.bodySize === 0) return amountOf(content.size) > 0
  // With no sizes, the sign is a body whose type no header names.
  return amountOf(response.bodySize) < 0 && Boolean(content.text ?? content._file) && !('content-type' in replyHeaders)
}
