import { readFileSync } from 'node:fs'
import { bearer } from './client.js'
import { inProject } from './command.js'
import { served } from './service.js'

/** A contract whose paths go through references, and that uses expanded references, first records and replies. */
const FORGE = inProject('test/fixtures/forge/contract.md')
export const FORGE_TEXT = readFileSync(FORGE, 'utf8').replace(/ {2,}/g, ' ')

/** A smaller one of that kind, as plain OpenAPI and an overlay. */
export const FORGE_OPENAPI = inProject('test/fixtures/forge/openapi.yaml')
export const FORGE_OVERLAY = inProject('test/fixtures/forge/overlay.yaml')

export const callers = [
  { id: 'ada', secret: 'the-secret-of-ada', roles: ['admin'] },
  { id: 'bob', secret: 'the-secret-of-bob', roles: [] },
]

export const as = (id) => bearer(`the-secret-of-${id}`)

/** Serves the contract, and gives a client for its admin. */
export async function forge(options, start = served) {
  const service = await start(FORGE, { callers, ...options })
  return Object.assign(service.with(as('ada')), { service, url: service.url })
}

/** As `forge`, with the repositories acme/web, acme/api and zeta/web. */
export async function forgeWithRepos(options) {
  const api = await forge(options)
  for (const name of ['acme', 'zeta']) await api('POST /orgs', { name })
  for (const [org, name] of [
    ['acme', 'web'],
    ['acme', 'api'],
    ['zeta', 'web'],
  ])
    await api(`POST /orgs/${org}/repos`, { name })
  return api
}
