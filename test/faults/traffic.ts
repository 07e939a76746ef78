import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, vi } from 'vitest'
import { run } from '../support/command.js'

const WRITERS = 16
const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 20 })

/** Creates and labels parcels on `nodes`, which the test may replace, and remembers what was acknowledged. */
export function startTraffic(nodes) {
  const acknowledged = { numbers: new Map(), labels: new Set() }
  const counts = { succeeded: 0, refused: 0 }
  let [made, stopped] = [0, false]

  async function send(method, path, body) {
    const { url } = nodes[made % nodes.length]
    const options = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    try {
      const reply = await fetch(url + path, options)
      const parcel = await reply.json()
      counts[reply.ok ? 'succeeded' : 'refused']++
      if (reply.ok) return parcel
    } catch {
      // The node was killed, so the write may or may not have been made.
    }
    await sleep(20)
  }

  async function write() {
    while (!stopped) {
      const id = `p${made++}`
      const parcel = await send('POST', '/parcels', { id })
      if (!parcel) continue
      acknowledged.numbers.set(id, parcel.number)
      if (await send('PATCH', `/parcels/${id}`, { label: id })) acknowledged.labels.add(id)
    }
  }

  const writers = Array.from({ length: WRITERS }, write)
  const stop = () => {
    stopped = true
    return Promise.all(writers)
  }
  onTestFinished(stop)
  return {
    acknowledged,
    stop,
    /** Waits until `count` more writes have had this outcome. */
    async until(outcome, count) {
      const goal = counts[outcome] + count
      await eventually(() => expect(counts[outcome]).toBeGreaterThanOrEqual(goal))
    },
  }
}

/** The parcels of a dump, once it is seen that each has exactly the events of its writes. */
export async function audit(db) {
  const { stdout, status, stderr } = await run(['dump', '--db', db])
  expect(status, stderr).toBe(0)
  const lines = stdout.trim().split('\n').map(JSON.parse)
  const parcels = lines.flatMap(({ record }) => (record ? [JSON.parse(record.json)] : []))
  const events = lines.flatMap(({ event }) => (event ? [`${JSON.parse(event.record).id} ${event.type}`] : []))
  const writes = parcels.flatMap(({ id, label, state }) =>
    ['taken', label && 'labelled', state === 'shipped' && 'shipped'].filter(Boolean).map((type) => `${id} ${type}`),
  )
  expect(events.sort()).toEqual(writes.sort())
  expect(parcels.filter(({ state, shipments }) => shipments !== Number(state === 'shipped'))).toEqual([])
  expect(parcels.map(({ number }) => number).sort((a, b) => a - b)).toEqual(parcels.map((_, index) => index + 1))
  return new Map(parcels.map((parcel) => [parcel.id, parcel]))
}

/** Stops the traffic, lets the timed moves finish, and checks that all that was acknowledged is there. */
export async function expectNothingLost(traffic, nodes, db) {
  await traffic.stop()
  for (const { url } of nodes) {
    await eventually(async () => expect(await (await fetch(`${url}/parcels?state=held`)).json()).toEqual([]))
  }
  const parcels = await audit(db)
  const { numbers, labels } = traffic.acknowledged
  expect([...numbers].filter(([id, number]) => parcels.get(id)?.number !== number)).toEqual([])
  expect([...labels].filter((id) => parcels.get(id).label !== id)).toEqual([])
  return `${numbers.size + labels.size} writes acknowledged, ${parcels.size} timed moves`
}
