import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'
import { verify } from '../../src/api/verify.js'
import { inProject, scratch } from './command.js'
import { served } from './service.js'

export const example = (name) => ({
  text: readFileSync(inProject(`examples/${name}/contract.md`), 'utf8').replace(/ {2,}/g, ' '),
  callers: inProject(`examples/${name}/callers.yaml`),
})

/** `text` with each `[from, to]` made once. A change that finds nothing to change is a fault in the test. */
export function changed(text, ...changes) {
  return changes.reduce((result, [from, to]) => {
    if (!result.includes(from)) throw new Error(`the contract has no "${from}"`)
    return result.replace(from, () => to)
  }, text)
}

export const fileOf = (text, name = 'contract.md') => scratch().file(name, text)

export const serving = async (text, callers, options) =>
  (await served(fileOf(text), { callers, allowPrivateWebhooks: true, ...options })).url

/** A server on loopback for as long as the test. */
export async function listening(respond) {
  const server = createServer(respond).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  return `http://127.0.0.1:${server.address().port}`
}

/** Stands before `url`. `fault(request, pass)` gives the reply, usually by way of `pass(request)`. */
export function faulty(url, fault) {
  const pass = async ({ method, path, headers, body }) => {
    const { 'content-length': _, connection: __, ...sent } = headers
    const reply = await fetch(url + path, { method, headers: sent, body: body === '' ? undefined : body })
    const { 'content-length': ___, 'transfer-encoding': ____, ...kept } = Object.fromEntries(reply.headers)
    return { status: reply.status, headers: kept, body: await reply.text() }
  }
  return listening(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString()
    const { method, url: path, headers } = request
    const reply = await fault({ method, path, headers, body }, pass)
    response.writeHead(reply.status, reply.headers).end(reply.body)
  })
}

export const findingsIn = ({ checks }) =>
  checks
    .filter(({ outcome }) => outcome === 'failed' || outcome === 'warned')
    .map((check) => `${check.name}: ${check.subject}: ${check.message}`)

/** Runs until the check of that name has made a finding, and gives the names of all that have. */
export async function foundBy(check, text, options) {
  const found = new AbortController()
  const onEvent = (event) => event.check?.name === check && found.abort()
  const report = await verify(fileOf(text), { strict: true, seed: 1, signal: found.signal, onEvent, ...options })
  return report.checks.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name)
}
