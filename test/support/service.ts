import { onTestFinished } from 'vitest'
import { mock, serve } from '../../src/index.js'
import { PARTS } from '../../src/model/parts.js'
import { clientFor } from './client.js'
import { scratch } from './command.js'

/** A table from lines of cells, the first being the heading. */
function table(text) {
  const [head, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => `| ${line.trim()} |`)
  return [head, head.replace(/[^|]+/g, '---'), ...rows].join('\n')
}

/** A part from its pieces: each `Heading` of a resource or template, followed by tables or by a JSON template. */
const section = (part) =>
  typeof part === 'string'
    ? part
        .split(/\n\s*\n/)
        .map((each) => (each.includes('|') ? table(each) : each))
        .join('\n\n')
    : Object.entries(part)
        .map(([heading, piece]) => {
          const body = typeof piece === 'string' ? section(piece) : `\`\`\`json\n${JSON.stringify(piece)}\n\`\`\``
          return heading === 'tables' ? body : `### ${heading}\n\n${body}`
        })
        .join('\n\n')

/** A contract in which each part that is not given is "None.", but for the errors, which are open. */
export const contractOf = (parts) =>
  PARTS.map(
    ({ name, title }) => `## ${title}\n\n${section(parts[name] ?? (name === 'errors' ? 'Not shown.' : 'None.'))}\n`,
  ).join('\n')

async function running(start, contract, { as, ...options } = {}) {
  const file = typeof contract === 'string' ? contract : scratch().file('contract.md', contractOf(contract))
  const logged = []
  const service = await start(file, { port: 0, db: 'memory', log: (entry) => logged.push(entry), ...options })
  onTestFinished(() => service.close())
  return Object.assign(clientFor(service.url, { as }), service, { logged })
}

/** Serves a contract (a file, or the parts for `contractOf`) for as long as the test. It is a client and the service. */
export const served = (contract, options) => running(serve, contract, options)

export const mocked = (contract, options) => running(mock, contract, options)

/** The paths that an `invalid` error names, where part 7 is open. */
export const pathsIn = (reply) => [reply.status, ...(reply.json.fields ?? []).map(({ path }) => path)]
