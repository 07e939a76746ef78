import { table } from '../report.js'
import { inProject, NINEFOLD, start } from '../server.js'

const many = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join()

/** At a share of 1, each is just within the default ceilings. */
const BODIES = {
  'One long text': (share) => `{"text":"${'x'.repeat(8e6 * share)}"}`,
  Numbers: (share) => `{"scores":[${many(49e4 * share, () => 1)}]}`,
  'Numbers of the wrong type': (share) => `{"scores":[${many(49e4 * share, () => '""')}]}`,
  'Objects of a shape': (share) => `{"lines":[${many(16e4 * share, () => '{"count":2,"name":"Tea"}')}]}`,
  'Empty objects, and a 64-bit integer': (share) =>
    `{"extra":{"n":9007199254740993,"a":[${many(24e4 * share, () => '{}')}]}}`,
  'Keys of a map': (share) => `{"labels":{${many(49e4 * share, (index) => `"k${index}":""`)}}}`,
  'References to nothing': (share) => `{"others":[${many(49e4 * share, (index) => index + 1e6)}]}`,
}

/** The largest bodies that are let in, in a small heap, beside ones a tenth of their size. */
export async function run() {
  const server = await start([
    '--max-old-space-size=256',
    NINEFOLD,
    'serve',
    inProject('bench/contracts/notes.md'),
    '--port',
    '0',
    '--db',
    'memory',
  ])
  const cost = async (body, times) => {
    const before = await server.usage()
    let status
    for (let sent = 0; sent < times; sent++) {
      const reply = await fetch(`${server.url}/notes`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      })
      await reply.arrayBuffer()
      status = String(reply.status)
    }
    return { status, milliseconds: ((await server.usage()).cpu - before.cpu) / times / 1000 }
  }
  const rows = []
  for (const [name, body] of Object.entries(BODIES)) {
    await cost(body(0.1), 2)
    const [small, large] = [await cost(body(0.1), 10), await cost(body(1), 2)]
    rows.push([name, large.status, small.milliseconds, large.milliseconds, large.milliseconds / small.milliseconds])
  }
  const past = await cost(`{"extra":{"a":[${many(26e5, () => '{}')}]}}`, 2)
  table(['Body', 'Status', 'CPU at a tenth, ms', 'CPU at the ceiling, ms', 'Ratio'], rows)
  console.log(`Ten times too many values: ${past.status} in ${past.milliseconds.toFixed(0)} ms of CPU.\n`)
  return []
}
