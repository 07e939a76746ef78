import { execFileSync } from 'node:child_process'
import { readFileSync, statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { dump, load } from 'js-yaml'
import { largeContract } from '../contracts/large.js'
import { PLAIN } from '../contracts/plain.js'
import { median, ratioOf } from '../measure.js'
import { table } from '../report.js'
import { inProject, NINEFOLD, scratchFile, start } from '../server.js'
import { fastify } from './plain.js'

const ROUNDS = 5

/** From starting `mock` to its first answer. `yaml` names an OpenAPI contract to use in place of a made-up one. */
export async function run({ yaml }) {
  const yamlFile = yaml
    ? resolve(yaml)
    : scratchFile('yaml', dump(largeContract(600), { noRefs: true, skipInvalid: true }))
  const jsonFile = scratchFile('json', JSON.stringify(largeContract(1000), undefined, 2))
  const large = (file, parser) => {
    const path = firstList(load(readFileSync(file, 'utf8')))
    return race(
      () => mock(file, path),
      () => parse(file, parser),
    )
  }
  const inYaml = await large(yamlFile, "require('js-yaml').load")
  const inJson = await large(jsonFile, 'JSON.parse')
  const path = '/orders?status=paid'
  const small = await race(
    () => mock(PLAIN, path),
    () => firstAnswer(fastify(), path),
  )
  const size = (file) => `${(statSync(file).size / 1e6).toFixed(1)} MB`
  const row = (name, { ours, theirs, peak }, other) => [name, median(ours), peak, other, median(theirs)]
  table(
    ['Contract', 'First answer, ms', 'Peak memory, MB', 'Against', 'Its time, ms'],
    [
      row(`${yaml ? basename(yaml) : 'YAML of 600 operations'}, ${size(yamlFile)}`, inYaml, 'Node parsing it'),
      row(`JSON of 1,000 operations, ${size(jsonFile)}`, inJson, 'Node parsing it'),
      row('plain', small, 'the Fastify service'),
    ],
  )
  return [
    ['Start with large YAML, against parsing it', ratioOf(inYaml.ours, inYaml.theirs), 3],
    ['Start with large JSON, against parsing it', ratioOf(inJson.ours, inJson.theirs), 6],
    ['Start with large JSON, peak MB', inJson.peak, 200],
    ['Start with the plain contract, against Fastify', ratioOf(small.ours, small.theirs), 2],
  ]
}

async function race(ours, theirs) {
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) rounds.push([await ours(), await theirs()])
  return {
    ours: rounds.map(([{ time }]) => time),
    theirs: rounds.map(([, { time }]) => time),
    peak: median(rounds.map(([{ peak }]) => peak)),
  }
}

/** A collection that can be read and added to, and needs no parameter. */
const firstList = ({ paths }) =>
  Object.keys(paths).find((path) => {
    const { get, post } = paths[path]
    return get && post && !path.includes('{') && !get.parameters?.some(({ required }) => required)
  })

const mock = (contract, path) => firstAnswer([NINEFOLD, 'mock', contract, '--port', '0'], path)

async function firstAnswer(args, path) {
  const began = performance.now()
  const server = await start(args)
  const reply = await fetch(server.url + path, { headers: { Authorization: 'Bearer example' } })
  const time = performance.now() - began
  if (!reply.ok) throw new Error(`GET ${path} gave ${reply.status}: ${await reply.text()}`)
  const { peak } = await server.usage()
  await server.stop()
  return { time, peak }
}

function parse(file, parser) {
  const began = performance.now()
  const program = `${parser}(fs.readFileSync(process.argv[1], 'utf8'))`
  execFileSync(process.execPath, ['-e', program, file], { cwd: inProject('') })
  return { time: performance.now() - began }
}
