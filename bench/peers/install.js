import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { inProject } from '../server.js'

// Later versions of Prism do not run on Node 20.
const PEERS = {
  fastify: '5.12.8',
  '@stoplight/prism-cli': '5.14.2',
  'json-server': '0.17.4',
  '@apidevtools/json-schema-ref-parser': '11.9.3',
  'openapi-sampler': '1.7.11',
  randexp: '0.5.3',
}

/** The folder in which a peer is installed. They are no dependencies of the project, so this fetches each once. */
export function installed(name) {
  const folder = inProject(`.ninefold/peers/${name}@${PEERS[name]}`)
  const done = join(folder, 'installed')
  if (existsSync(done)) return folder
  console.error(`Installing ${name} ${PEERS[name]} in ${folder}`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: { [name]: PEERS[name] } }))
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd: folder,
    stdio: ['ignore', 2, 2],
  })
  writeFileSync(done, '')
  return folder
}

export const requirePeer = (name) => createRequire(join(installed(name), 'package.json'))(name)
