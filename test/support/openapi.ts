import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readContract } from '../../src/load/load.js'
import { nameOf } from '../../src/model/endpoints.js'
import { scratch } from './command.js'

/**
 * Loads an OpenAPI document, thoroughly, from a folder that also has `files`. `openapi` and `info` are added after
 * the text, so that its line numbers hold. `overlays` holds the `actions` of each overlay.
 */
export async function loadOpenApi(text, { version = '3.1.0', files = {}, overlays = [], ...options } = {}) {
  const { folder, file } = scratch()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    file(name, content)
  }
  const head = `${version === '2.0' ? 'swagger' : 'openapi'}: '${version}'\ninfo: { title: Test, version: '1' }\n`
  const loaded = await readContract(file('api.yaml', `${text}\n${head}`), {
    thorough: true,
    overlays: overlays.map((actions, index) => file(`overlay${index}.yaml`, `${actions}\noverlay: 1.1.0\n`)),
    ...options,
  })
  return {
    ...loaded,
    endpoint: (name) => loaded.contract.endpoints.find((endpoint) => nameOf(endpoint) === name),
    found: loaded.diagnostics.map(({ code, at }) => `${code} ${at.file.replace(`${folder}/`, '')}:${at.line}`),
  }
}

/** Part of the model as plain data, without positions, and with a definition's name in its place. */
export function plain(value) {
  if (Array.isArray(value) || value instanceof Set) return [...value].map(plain)
  if (typeof value !== 'object' || value === null) return value
  const entries =
    value instanceof Map ? [...value] : Object.entries(value).filter(([key]) => key !== 'at' && key !== 'places')
  return Object.fromEntries(entries.map(([key, member]) => [key, key === 'ref' ? member?.name : plain(member)]))
}
