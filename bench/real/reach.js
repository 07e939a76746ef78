// How much of a real service does `ninefold verify` reach, and does it harm what was there?
import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { ninefold } from '../server.js'
import { isBlind, isHarmed, view } from './harm.js'
import { statusesByOperation } from './operations.js'
import { passThrough } from './pass.js'
import { findService, quit } from './service.js'
import { visit } from './visit.js'

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { infer: { type: 'boolean' }, verbose: { type: 'boolean' } },
})
if (positionals.length !== 1) quit(2, 'Usage: node bench/real/reach.js SERVICE [--infer] [--verbose]')

const { name, load, start } = findService(positionals[0])
const [{ default: first }, { default: watched, writes = [] }] = [await load('first'), await load('watched')]
const service = await start()
const saved = {}

/** Someone else's records: those that the first visit makes, with nothing deleted, and the service's further ones. */
async function putIn() {
  const steps = first.filter(([line]) => /^(POST|PUT|PATCH) /.test(line))
  await visit(steps, service, saved)
  const refused = (await visit(writes, service, saved)).find(({ reply }) => reply.status >= 300)
  if (refused) quit(2, `${name}: ${refused.line} gave ${refused.reply.status} before verify ran`)
}

async function look() {
  const steps = watched.map(([line]) => [line])
  return (await visit(steps, service, saved)).map(({ reply }, index) => view(reply, watched[index][1]))
}

async function verify() {
  const pass = await passThrough(service.url)
  const headers = Object.entries(service.credential).flatMap((pair) => ['-H', pair.join(': ')])
  const flags = ['--seed', '1', '--max-time', '300s', '--json', ...(options.infer ? ['--infer'] : [])]
  const args = ['verify', service.contract, '--base-url', pass.url, ...headers, ...flags]
  const started = Date.now()
  const { status, stdout, stderr } = await ninefold(args, 420).finally(pass.stop)
  const seconds = Math.round((Date.now() - started) / 1000)
  console.log(`verify: exit status ${status}, ${pass.exchanges.length} requests in ${seconds} s`)
  const ran = [0, 1, 3].includes(status) && stdout.trimStart().startsWith('{')
  if (!ran) console.log(`verify did not finish: ${(stderr || stdout).trim().split('\n')[0].slice(0, 300)}`)
  return { ran, exchanges: pass.exchanges }
}

await putIn()
const before = await look()
const blind = before.findIndex(isBlind)
if (blind >= 0) quit(2, `${name}: ${watched[blind][0]} cannot be watched: ${JSON.stringify(before[blind])}`)
const { ran, exchanges } = await verify()
const after = await look().catch((error) => quit(1, `${name}: the service no longer answers: ${error.message}`))
await service.stop()

const operations = statusesByOperation(JSON.parse(readFileSync(service.contract, 'utf8')), exchanges)
const isReached = ({ statuses }) => statuses.some((status) => status >= 200 && status < 300)
if (options.verbose)
  for (const { line, statuses } of operations)
    console.log(`${isReached({ statuses }) ? 'reached' : 'missed '} ${line} (${statuses.join(' ') || 'not asked'})`)

const harmed = [...watched.keys()].filter((index) => isHarmed(before[index], after[index]))
const show = ({ status, body }) => `${status} ${JSON.stringify(body)?.slice(0, 200) ?? ''}`.trim()
for (const index of harmed)
  console.log(`harmed ${watched[index][0]}: was ${show(before[index])}, is ${show(after[index])}`)
const lockedOut = after.some(({ status }) => status === 401 || status === 403)

const [all, reached] = [operations.length, operations.filter(isReached).length]
const reach = `reached ${reached}/${all} operations (${((reached * 100) / all).toFixed(1)}%)`
const harm = `harmed ${harmed.length} of ${watched.length} records${lockedOut ? ', and the credential is refused' : ''}`
console.log(`${name}: ${reach}, ${harm}`)
process.exitCode = ran && harmed.length === 0 ? 0 : 1
