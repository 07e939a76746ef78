import { availableParallelism, cpus, type } from 'node:os'
import { parseArgs } from 'node:util'
import { table } from './report.js'
import { stopAll } from './server.js'

const SCENARIOS = ['plain', 'orders', 'postgres', 'start', 'documents', 'routing', 'rooms', 'growth', 'ceilings']

const { positionals, values: options } = parseArgs({
  allowPositionals: true,
  options: { yaml: { type: 'string' }, records: { type: 'string', default: '1000000' } },
})
if (!positionals.every((name) => SCENARIOS.includes(name))) {
  console.error(`Usage: npm run bench -- [${SCENARIOS.join(' | ')}]... [--yaml CONTRACT] [--records COUNT]`)
  process.exit(2)
}

console.log(`Node ${process.version} on ${type()}, ${availableParallelism()} cores of ${cpus()[0].model}\n`)
const targets = []
for (const name of positionals.length > 0 ? positionals : SCENARIOS) {
  const { run } = await import(`./scenarios/${name}.js`)
  console.log(`## ${name}\n`)
  targets.push(...(await run(options).finally(stopAll)))
}
if (targets.length > 0) {
  console.log('## Targets\n')
  table(
    ['Target', 'Measured', 'Bound', 'Met'],
    targets.map(([what, measured, bound, way = 'at most']) => {
      const isMet = way === 'at most' ? measured <= bound : measured >= bound
      return [what, measured, `${way} ${bound}`, isMet ? 'yes' : 'no']
    }),
  )
}
