import { preciseNow } from '../../base/clock.js'
import { sameJson } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { servesFile } from '../../model/files.js'
import { isHidden } from '../../model/resources.js'
import { headerOf } from '../exchange/message.js'
import { actionOf } from '../exchange/schemas.js'
import { claimOn, type Refusal, showReply, verdictIf } from '../exchange/verdict.js'
import type { Entry } from '../oracle/ledger.js'
import { mayMoveAnyTime } from '../oracle/untimed-moves.js'
import { type Call, withHeader } from '../run/call.js'
import type { Outcome, ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { Skip, unlessSkipped } from '../skip.js'
import { callOn, prepared, targetOf } from './calls.js'
import { type Probe, probeOn } from './probe.js'
import { race } from './races.js'
import { readBack } from './read-back.js'

/** Probes that send made-up, outdated and current tags: in `If-Match` on writes, and `If-None-Match` on reads. */
export const conditionalProbes = (contract: Contract): Probe[] =>
  predictable(contract)
    .filter(({ settings, does }) => settings.conditionalRequests && !['create', 'list', 'reply'].includes(does.kind))
    .map((endpoint) =>
      endpoint.does.kind === 'read'
        ? probeOn('wrong_etag', endpoint, async (context) =>
            revalidate(context, await context.send(await prepared(context, endpoint))),
          )
        : probeOn('stale_write_accepted', endpoint, (context) => writeIfMatch(context, endpoint)),
    )

const staleAt = (endpoint: Endpoint): Refusal => ({
  ...claimOn('stale_write_accepted', endpoint),
  error: 'stale',
  why: 'its If-Match is not the record’s tag',
})

const tagOf = ({ reply }: Outcome): string | undefined => headerOf(reply, 'etag')

async function revalidate(context: ProbeContext, read: Outcome): Promise<void> {
  const { call, entry } = read
  const tag = tagOf(read)
  if (tag === undefined || !entry) return
  const { reply } = await context.sendAside(withHeader(call, 'If-None-Match', tag))
  if (entry.timer && entry.timer.earliest <= preciseNow()) return
  if (reply.status === 200 && mayMoveAnyTime(context.contract, entry) && !reply.body.equals(read.reply.body)) return
  context.note(
    verdictIf(
      claimOn('wrong_etag', call.endpoint, 'If-None-Match on '),
      reply.status === 304,
      '304 for the record’s own tag',
      showReply(reply),
    ),
    call.endpoint,
  )
  await expectBody(context, call, '"ninefold"')
}

async function expectBody(context: ProbeContext, read: Call, tag: string): Promise<void> {
  const { reply } = await context.sendAside(withHeader(read, 'If-None-Match', tag))
  context.note(
    verdictIf(
      claimOn('wrong_etag', read.endpoint, 'If-None-Match on '),
      reply.status !== 304,
      'the record, as the tag is not its own',
      '304',
    ),
    read.endpoint,
  )
}

async function read(context: ProbeContext, entry: Entry, { caller }: Call): Promise<Outcome> {
  const [endpoint] = endpointsFor(context.contract, entry.resource.name, 'read')
  if (!endpoint || servesFile(endpoint)) throw new Skip(`no endpoint reads one ${entry.resource.name}`)
  return context.send(
    callOn(context, endpoint, context.run.callerPool.callerFor(endpoint, caller), context.ledger.current(entry)),
  )
}

async function writeIfMatch(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const call = await prepared(context, endpoint)
  const target = await targetOf(context, call)
  if (!target) return
  const flaws = [staleAt(endpoint)]
  const { isAccepted, assessment } = await context.send({ ...withHeader(call, 'If-Match', '"ninefold"'), flaws })
  if (isAccepted || !assessment.isExpected) return
  await readBack(context, target)
  const before = await read(context, target, call)
  const tag = tagOf(before)
  // RFC 9110 lets no weak tag pass If-Match.
  if (tag === undefined || tag.startsWith('W/')) return
  const proves = claimOn('wrong_etag', endpoint, 'If-Match on ')
  const written = await context.send({ ...withHeader(call, 'If-Match', tag), proves })
  if (!written.isAccepted || actionOf(endpoint) === 'delete') return
  const after = await read(context, target, call)
  if (!after.isAccepted || after.reply.body.equals(before.reply.body)) return
  await expectBody(context, before.call, tag)
  await unlessSkipped(async () => {
    const again = await prepared(context, endpoint, { target }, 2)
    await context.send({ ...withHeader(again, 'If-Match', tag), flaws })
    // The tag of a write's own reply is as good as that of a read.
    const sameShape = JSON.stringify(endpoint.response) === JSON.stringify(after.call.endpoint.response)
    await context.send({
      ...withHeader(again, 'If-Match', (sameShape ? tagOf(written) : undefined) ?? tagOf(after) ?? ''),
      proves,
    })
    await raceOnTag(context, endpoint, target, call)
  })
}

/** Sends several changes at once with the same `If-Match`. Only one of them may be accepted. */
async function raceOnTag(context: ProbeContext, endpoint: Endpoint, target: Entry, like: Call): Promise<void> {
  const current = await read(context, target, like)
  const calls: Call[] = []
  for (let count = 0; count < 4; count++)
    calls.push(
      withHeader(await prepared(context, endpoint, { target, isFull: true }, 2), 'If-Match', tagOf(current) ?? ''),
    )
  const changesWhatIsShown = async (call: Call): Promise<boolean> => {
    const { result, target: stored } = await foresee(context, call)
    return [...target.resource.fields.values()].some(
      (field) =>
        !isHidden(field) && !field.serverSets && !sameJson(result?.fields[field.name], stored?.fields[field.name]),
    )
  }
  if ((await Promise.all(calls.map(changesWhatIsShown))).every(Boolean)) await race(context, calls, staleAt(endpoint))
}
