import { expect } from 'vitest'
import { diff } from '../../src/diff/diff.js'
import { errorsIn } from './examples.js'
import { loadOpenApi } from './openapi.js'

const NOW = Date.UTC(2026, 11, 1)

/** The changes between two OpenAPI documents. `options` has those of `loadOpenApi` for each side. */
export async function changesFor(before, after, options = [{}, {}]) {
  const [old, fresh] = [await loadOpenApi(before, options[0]), await loadOpenApi(after, options[1])]
  expect([...errorsIn(old), ...errorsIn(fresh)]).toEqual([])
  return diff(old.contract, fresh.contract, NOW)
}

/** The codes of the changes, with `!` after each that breaks. */
export const codesFor = async (before, after, options?) =>
  (await changesFor(before, after, options)).map(({ code, breaking }) => `${code}${breaking ? '!' : ''}`)

/** The codes of the changes that break, each once and without its direction. */
export const breaksFor = async (before, after, options?) => [
  ...new Set(
    (await changesFor(before, after, options))
      .filter(({ breaking }) => breaking)
      .map(({ code }) => code.replace(/^(request|reply)-/, '')),
  ),
]

export const sent = (schema, type = 'application/json') =>
  `paths: { /a: { post: { requestBody: { content: { ${type}: { schema: ${schema} } } } } } }`

export const replied = (schema, type = 'application/json') =>
  `paths: { /a: { get: { responses: { '200': { description: A, content: { ${type}: { schema: ${schema} } } } } } } }`

export const delivered = (schema) =>
  `webhooks: { a: { post: { requestBody: { content: { application/json: { schema: ${schema} } } } } } }`

/** Spells out each `@Name` as a reference to that component. */
export const withReferences = (text) =>
  text.replace(/@([A-Z]\w*)/g, (_, name) => `{ $ref: '#/components/schemas/${name}' }`)
