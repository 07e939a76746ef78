import { isJsonType } from '../wire/media-type.js'
import type { Entry } from './entry.js'

/** What Chrome and Playwright call a request in `_resourceType`, and browsers in `Sec-Fetch-Dest`. */
const PAGE_KIND = /^(?:document|i?frame)$/
const ASSET_KIND =
  /^(?:script|style(?:sheet)?|image|font|media|audio|video|(?:text)?track|manifest|json|wasm|prefetch|\w*worker|sourcemap.*|sm-.*)$/

const CODE_TYPE = /^font\/|[/-](?:javascript|ecmascript|css|wasm|font-\w+|ms-fontobject|manifest\+json)$/
const MEDIA_TYPE = /^(?:image|audio|video)\//
const PAGE_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/

const ASSET_PATH = /\.(?:[cm]?js|css|html?|ico|png|jpe?g|gif|webp|avif|svg|woff2?|[ot]tf|eot|wasm|mp[34]|webm)$/i
const JSON_ASSET_PATH = /\.(?:(?:[cm]?js|css)\.map|webmanifest)$|^\/manifest\.json$|^\/\.well-known\/appspecific\//i

/** How a browser asks for a page. Java's client also puts `text/html` first, and then `image/gif`. */
const ASKS_FOR_PAGE = /^text\/html(?!, image\/gif)/

/** Whether an exchange loads a page, or something that a page is made of. `resourceType` may be empty. */
export function isPageOrAsset({ method, path, status, request, reply }: Entry, resourceType: string): boolean {
  const kinds = [resourceType, request.headers['sec-fetch-dest'] ?? '']
  if (kinds.some((kind) => ASSET_KIND.test(kind))) return true
  const isRead = method === 'GET' || method === 'HEAD'
  if (isRead && (JSON_ASSET_PATH.test(path) || CODE_TYPE.test(reply.mediaType))) return true
  const isHtml = PAGE_TYPE.test(reply.mediaType)
  // PHP labels whatever a script prints as HTML, unless the script says otherwise.
  const isJson = isJsonType(reply.mediaType) || (isHtml && /^\s*[{[]/.test(reply.body?.toString('latin1', 0, 20) ?? ''))
  if (isJson) return resourceType === 'other' && isRead && path.endsWith('.json')
  if (kinds.some((kind) => PAGE_KIND.test(kind))) return true
  const isCall = resourceType === 'xhr' || resourceType === 'fetch' || kinds.includes('empty')
  if (!isCall && ASKS_FOR_PAGE.test(request.headers.accept ?? '') && (isHtml || reply.mediaType === '')) return true
  if (!isRead) return false
  if (ASSET_PATH.test(path)) return true
  return MEDIA_TYPE.test(reply.mediaType) ? !('authorization' in request.headers) : isHtml && status < 300
}
