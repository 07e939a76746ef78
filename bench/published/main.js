// Scores `ninefold mock` on published contracts: does it start, answer as the contract says, and keep what it is sent?
// The judge reads, samples and validates with other libraries than the product's own code.
import { parseArgs } from 'node:util'
import { NINEFOLD, start } from '../server.js'
import { judgeAnswer } from './answers.js'
import { readContract } from './contract.js'
import { planRoundTrips } from './pairs.js'
import { judgeRoundTrip } from './round-trips.js'

const MOST_TIMEOUTS = 3

const { values: options, positionals: files } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: 'boolean' } },
})
if (files.length === 0) {
  console.error('Usage: node bench/published/main.js CONTRACT... [--verbose]')
  process.exit(2)
}

/** A server that has hung would take hours to time out on every request, so the rest then count as wrong. */
async function judgeInTurn(subjects, judge) {
  const outcomes = []
  const hasHung = () =>
    outcomes.length >= MOST_TIMEOUTS &&
    outcomes.slice(-MOST_TIMEOUTS).every(({ wrong }) => wrong?.includes('no reply in'))
  for (const subject of subjects)
    outcomes.push(hasHung() ? { wrong: 'not sent: no reply in time to the requests before' } : await judge(subject))
  return outcomes
}

async function score(file) {
  const starting = start([NINEFOLD, 'mock', file, '--port', '0']).catch((error) => error)
  const contract = await readContract(file)
  const { trips, skipped } = planRoundTrips(contract)
  const server = await starting
  const started = !(server instanceof Error)
  const judgeEach = (subjects, judge) =>
    started ? judgeInTurn(subjects, judge) : subjects.map(() => ({ wrong: 'did not start' }))
  const roundTrips = await judgeEach(trips, (trip) => judgeRoundTrip(server.url, trip))
  const answers = await judgeEach(contract.judged, (operation) => judgeAnswer(server.url, contract, operation))
  if (started) await server.stop()
  return {
    starts: [started ? {} : { wrong: server.message.replace(/\s+/g, ' ') }],
    answers,
    roundTrips,
    skippedOperations: contract.skipped,
    skippedPairs: skipped,
  }
}

const right = (outcomes) => outcomes.filter(({ wrong }) => !wrong).length
const fraction = (outcomes) => `${right(outcomes)}/${outcomes.length}`
const percent = (outcomes) => (outcomes.length === 0 ? 100 : (100 * right(outcomes)) / outcomes.length)
const withPercent = (outcomes) => `${fraction(outcomes)} (${(Math.floor(percent(outcomes) * 10) / 10).toFixed(1)}%)`

function report(name, { starts: [launch], answers, roundTrips, skippedOperations, skippedPairs }, verbose) {
  console.log(
    `${name}: ${launch.wrong ? 'DOES NOT START' : 'starts'}, answers ${fraction(answers)} (${answers.filter(({ refused }) => refused).length} by 404 or 409), ` +
      `round trips ${fraction(roundTrips)}; skipped ${skippedOperations.length} operations, ${skippedPairs} pairs`,
  )
  if (!verbose) return
  if (launch.wrong) return console.log(`  ${launch.wrong}`)
  for (const { wrong } of roundTrips) if (wrong) console.log(`  wrong round trip ${wrong}`)
  for (const { wrong } of answers) if (wrong) console.log(`  wrong answer ${wrong}`)
  for (const { method, path, reason } of skippedOperations) console.log(`  skipped ${method} ${path}: ${reason}`)
}

const scores = []
for (const file of files) {
  scores.push(await score(file))
  report(file, scores.at(-1), options.verbose)
}
const [starts, answers, roundTrips] = ['starts', 'answers', 'roundTrips'].map((measure) =>
  scores.flatMap((one) => one[measure]),
)
console.log(`starts ${fraction(starts)}, answers ${withPercent(answers)}, round trips ${withPercent(roundTrips)}`)
