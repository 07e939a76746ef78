import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { fileFieldsOf, servesFile, takesFiles } from '../../model/files.js'
import { headerOf } from '../exchange/message.js'
import { payloadShape } from '../exchange/schemas.js'
import { claimOn, showValue, verdictIf } from '../exchange/verdict.js'
import { fileServedBy } from '../oracle/files.js'
import { type Call, withHeader } from '../run/call.js'
import type { Outcome, ProbeContext } from '../run/probe-context.js'
import { LARGEST_FILE, TOO_LARGE_TO_SEND } from '../run/upload.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { Skip, unlessSkipped } from '../skip.js'
import { callOn, prepared } from './calls.js'
import { type Probe, probeOn } from './probe.js'

/**
 * Probes that download each file in pieces, conditionally and after it is replaced. The probes of fields try its
 * bounds, and the oracle judges every whole download.
 */
export const fileProbes = (contract: Contract): Probe[] => [
  ...predictable(contract)
    .filter((endpoint) => servesFile(endpoint) && endpoint.method === 'GET')
    .map((endpoint) => probeOn('wrong_file_range', endpoint, (context) => download(context, endpoint))),
  ...predictable(contract)
    .filter(takesFiles)
    .flatMap((endpoint) => untriedBounds(contract, endpoint)),
]

/** Probes that only report, as skipped, each largest size that is too large to try. */
function untriedBounds(contract: Contract, endpoint: Endpoint): Probe[] {
  const shape = payloadShape(contract, endpoint, 'request')
  return (shape ? fileFieldsOf(shape) : [])
    .filter(({ schema }) => (schema.file?.most ?? 0) > LARGEST_FILE)
    .map(({ name, at }) => ({
      claim: { check: 'invalid_value_accepted', subject: `the largest size of ${shape?.name}.${name}`, at },
      endpoint,
      run: () => Promise.reject(new Skip(TOO_LARGE_TO_SEND)),
    }))
}

async function download(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const whole = await context.send(await prepared(context, endpoint))
  if (!whole.isAccepted) throw new Skip('the whole file was not served')
  await askForHead(context, whole)
  await askForRanges(context, whole)
  const tag = headerOf(whole.reply, 'etag')
  if (tag === undefined) return
  await expectStatus(context, whole.call, tag, 304)
  await expectStatus(context, whole.call, '"ninefold"', 200)
  const again = await afterReplacing(context, whole)
  if (again) await expectStatus(context, again, tag, 200)
}

async function askForHead(context: ProbeContext, { call, reply: whole }: Outcome): Promise<void> {
  const { reply } = await context.sendAside({ ...call, alter: (request) => ({ ...request, method: 'HEAD' }) })
  const [expected, actual] = [whole, reply].map(
    (one) => `${one.status} with the type ${showValue(headerOf(one, 'content-type'))}`,
  )
  const length = headerOf(reply, 'content-length') ?? String(whole.body.length)
  const holds = actual === expected && length === String(whole.body.length)
  const claim = claimOn('wrong_file', call.endpoint, 'HEAD beside ')
  context.note(
    verdictIf(claim, holds, `${expected} and the length ${whole.body.length}`, `${actual} and the length ${length}`),
    call.endpoint,
  )
}

async function askForRanges(context: ProbeContext, { call, reply: { body } }: Outcome): Promise<void> {
  const [size, middle] = [body.length, Math.floor(body.length / 2)]
  const expect = async (
    asking: Call,
    range: string,
    status: number,
    told: string | undefined,
    bytes?: Buffer,
  ): Promise<void> => {
    const { reply } = await context.sendAside(withHeader(asking, 'Range', `bytes=${range}`))
    const said = headerOf(reply, 'content-range')
    const holds = reply.status === status && said === told && (!bytes || reply.body.equals(bytes))
    const expected = `${status} with ${told ? `Content-Range: ${told}` : 'the whole file'}, for bytes=${range}`
    const actual = `${reply.status} with Content-Range ${showValue(said)} and ${reply.body.length} bytes`
    context.note(verdictIf(claimOn('wrong_file_range', call.endpoint), holds, expected, actual), call.endpoint)
  }
  await expect(call, `${size}-`, 416, `bytes */${size}`)
  if (size < 2) return
  const ranges = [
    [`1-${middle}`, 1, middle],
    [`${middle}-`, middle, size - 1],
    ['-1', size - 1, size - 1],
    [`1-${size + 9}`, 1, size - 1],
  ] as const
  for (const [range, first, last] of ranges)
    await expect(call, range, 206, `bytes ${first}-${last}/${size}`, body.subarray(first, last + 1))
  await expect(withHeader(call, 'If-Range', '"ninefold"'), '0-0', 200, undefined, body)
}

async function expectStatus(context: ProbeContext, call: Call, tag: string, status: number): Promise<void> {
  const { reply } = await context.sendAside(withHeader(call, 'If-None-Match', tag))
  const expected = status === 304 ? '304 for the file’s own tag' : 'the file, as the tag is not its own'
  const claim = claimOn('wrong_etag', call.endpoint, 'If-None-Match on ')
  context.note(verdictIf(claim, reply.status === status, expected, String(reply.status)), call.endpoint)
}

/** Replaces the file, if any endpoint can, and gives the call that has downloaded the new one. */
async function afterReplacing(context: ProbeContext, { call, entry }: Outcome): Promise<Call | undefined> {
  if (!entry) return undefined
  const { endpoint, caller } = call
  const before = fileServedBy(endpoint, entry)
  for (const write of endpointsFor(context.contract, entry.resource.name, 'update', 'replace', 'put').filter(
    takesFiles,
  )) {
    const replacing = await unlessSkipped(() => prepared(context, write, { target: entry, isFull: true }, 2))
    const written = replacing && (await context.send(replacing)).entry
    if (!written || fileServedBy(endpoint, written)?.name === before?.name) continue
    const after = await context.send(callOn(context, endpoint, caller, written))
    return after.isAccepted ? after.call : undefined
  }
  return undefined
}
