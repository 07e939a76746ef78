import { send } from './load.js'
import { table } from './report.js'

const ROUNDS = 5
// Each ends at whichever comes first. Node takes thousands of requests to compile a server's code, so each server has one.
const WARM_UP = { milliseconds: 3000, requests: 15_000 }
const ROUND = { milliseconds: 400, requests: 20_000 }

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** The median of the rounds' own ratios, since a machine's speed drifts between rounds. */
export const ratioOf = (ours, theirs) => median(ours.map((value, round) => value / theirs[round]))

/**
 * Takes each kind of request to all the contenders in turn, several times over, and prints what it cost them.
 * A contender is `{ servers, requests: { kind: (number) => text } }`. Gives `ratio(kind, name, other, figure)`, by default of CPU time.
 * `databaseTime` gives the microseconds of CPU that a database server has used so far.
 */
export async function compare(contenders, databaseTime) {
  const figures = {
    cpu: 'CPU, µs',
    ...(databaseTime && { database: 'Database, µs' }),
    rate: 'Each second',
    p99: 'p99, ms',
    memory: 'Memory, MB',
  }
  const names = Object.keys(contenders)
  const kinds = Object.keys(contenders[names[0]].requests)
  const costs = new Map()
  const rows = []
  for (const kind of kinds) {
    const loads = names.map((name) => loadOn(contenders[name], kind, databaseTime))
    const rounds = names.map(() => [])
    for (const [index, name] of names.entries()) for (const _ of contenders[name].servers) await loads[index](WARM_UP)
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, load] of loads.entries()) rounds[index].push(await load(ROUND))
    for (const [index, name] of names.entries()) {
      const all = (figure) => rounds[index].map((round) => round[figure])
      costs.set(`${kind} ${name}`, all)
      rows.push([kind, name, ...Object.keys(figures).map((figure) => median(all(figure)))])
    }
  }
  table(['Request', 'Service', ...Object.values(figures)], rows)
  return (kind, name, other, figure = 'cpu') =>
    ratioOf(costs.get(`${kind} ${name}`)(figure), costs.get(`${kind} ${other}`)(figure))
}

function loadOn({ servers, requests, connections }, kind, databaseTime = () => 0) {
  let sent = 0
  const used = async () => {
    const usages = await Promise.all(servers.map((server) => server.usage()))
    return usages.reduce((sum, { cpu, memory }) => ({ cpu: sum.cpu + cpu, memory: sum.memory + memory }))
  }
  return async (bounds) => {
    const before = await used()
    const databaseBefore = await databaseTime()
    const began = performance.now()
    const last = sent + bounds.requests
    const goesOn = () => sent < last && performance.now() - began < bounds.milliseconds
    const times = await send(servers, () => goesOn() && requests[kind](sent++), { connections })
    const seconds = (performance.now() - began) / 1000
    const { cpu, memory } = await used()
    return {
      cpu: (cpu - before.cpu) / times.length,
      database: ((await databaseTime()) - databaseBefore) / times.length,
      rate: times.length / seconds,
      p99: Float64Array.from(times).sort()[Math.floor(times.length * 0.99)],
      memory,
    }
  }
}
