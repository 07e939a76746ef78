// How often does `ninefold mock` answer as a real service does?
// With --real, a third real instance stands in for the mock. That tests the judge, and must give 100%.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { NINEFOLD, ninefold, start as startServer } from '../server.js'
import { compare } from './compare.js'
import { freshFolder } from './daemon.js'
import { har } from './har.js'
import { findService, quit } from './service.js'
import { visit } from './visit.js'

const flag = { type: 'boolean' }
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { learn: flag, 'no-contract': flag, real: flag, verbose: flag },
})
if (positionals.length !== 1 || (options.learn ? options.real : options['no-contract']))
  quit(2, 'Usage: node bench/real/fidelity.js SERVICE [--learn [--no-contract] | --real] [--verbose]')

const { name, load, start } = findService(positionals[0])
const steps = async (which) => (await load(which)).default
const folder = freshFolder('fidelity')
const [contract, traffic, learned] = ['contract.json', 'traffic.har', 'learned.yaml'].map((file) => join(folder, file))

async function visitReal(which) {
  const service = await start()
  if (service.contract) copyFileSync(service.contract, contract)
  else if (!options.real && !options['no-contract'])
    quit(2, `${name} serves no contract: judge it with --learn --no-contract`)
  return { service, exchanges: await visit(await steps(which), service).finally(service.stop) }
}

/** Returns the service that was watched. */
async function learn() {
  const { service, exchanges } = await visitReal('first')
  writeFileSync(traffic, JSON.stringify(har(exchanges), null, 2))
  const given = options['no-contract'] ? [] : ['--contract', contract]
  const { status, stdout, stderr } = await ninefold(['learn', traffic, ...given, '-o', learned])
  if (status !== 0) quit(1, `${name}: learn failed with status ${status}: ${(stderr || stdout).trim().split('\n')[0]}`)
  const secrets = Object.values(service.credential).map((value) => value.split(' ').at(-1))
  if (secrets.some((secret) => readFileSync(learned, 'utf8').includes(secret)))
    quit(1, `${name}: learn wrote down the credential`)
  return service
}

async function visitMock(service) {
  const files = options['no-contract'] ? [learned] : [contract, ...(options.learn ? ['--overlay', learned] : [])]
  const mock = await startServer([NINEFOLD, 'mock', ...files, '--port', '0', '--seed', '1', '--no-watch']).catch(
    (error) => quit(1, `${name}: mock ${error.message.replaceAll('\n', ' ')}`),
  )
  const url = mock.url + new URL(service.url).pathname
  return visit(await steps('second'), { ...service, url }).finally(mock.stop)
}

function list(results) {
  const show = (value) => JSON.stringify(value)?.slice(0, 90) ?? 'nothing'
  for (const [index, { line, status, found }] of results.entries()) {
    if (found.length > 0) console.log(`${index + 1}. ${line} (${status})`)
    for (const { kind, at, expected, actual } of found)
      console.log(`     ${kind}${at && ` ${at}`}: expected ${show(expected)}, got ${show(actual)}`)
  }
}

const watched = options.learn ? await learn() : undefined
const one = await visitReal('second')
const two = await visitReal('second')
const candidate = options.real ? (await visitReal('second')).exchanges : await visitMock(watched ?? one.service)
const results = compare(one.exchanges, two.exchanges, candidate)
if (options.verbose) list(results)

const count = (test) => results.filter(({ found }) => test(found)).length
const withKind = (wanted) => count((found) => found.some(({ kind }) => kind === wanted))
const kinds = [...new Set(results.flatMap(({ found }) => found.map(({ kind }) => kind)))].sort()
if (kinds.length > 0) console.log(`replies by disagreement: ${kinds.map((k) => `${k} ${withKind(k)}`).join(', ')}`)
const [all, whole] = [results.length, count((found) => found.length === 0)]
console.log(`${name}: status ${all - withKind('status')}/${all}, whole answer ${whole}/${all}`)
