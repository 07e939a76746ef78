import { readFileSync } from 'node:fs'
import { bearer } from './client.js'
import { inProject } from './command.js'
import { served } from './service.js'
import { changed, fileOf } from './verify.js'

/** A contract with `Visible if`, a time under `After`, the longer forms of `unique`, and `is null`. */
export const BOARDS = readFileSync(inProject('test/fixtures/boards/contract.md'), 'utf8').replace(/ {2,}/g, ' ')

export const callers = [
  ['ada', 'user'],
  ['bob', 'user'],
  ['boss', 'admin'],
].map(([id, role]) => ({ id, secret: `${id}-secret`, roles: [role] }))

/** Starts that contract, with a client for each caller. */
export async function boards({ start = served, changes = [], ...options } = {}) {
  const api = await start(fileOf(changed(BOARDS, ...changes)), { callers, allowPrivateWebhooks: true, ...options })
  const [ada, bob, boss] = callers.map(({ secret }) => api.with(bearer(secret)))
  return { api, ada, bob, boss }
}

export const idsIn = ({ json }) => json.map(({ id }) => id)
