import { expect, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { changed, example, fileOf, findingsIn, serving } from './support/verify.js'

// The rates and the long retries are tested apart, and would only make these runs wait.
const UNHURRIED = {
  orders: [
    ['5 per second', '9000 per second'],
    ['500 per second', '9000 per second'],
    ['1 second, 5 seconds, ', '1 second, '],
  ],
  rooms: [],
  loans: [
    ['2000 per minute', '9000 per second'],
    ['10 per minute', '9000 per second'],
  ],
}

test.each(Object.entries(UNHURRIED))(
  '%s as served has no finding, and passes in every part that it states',
  { timeout: 300_000 },
  async (name, changes) => {
    const { text: written, callers } = example(name)
    const text = changed(written, ...changes)
    const report = await verify(fileOf(text), { baseUrl: await serving(text, callers), callers, strict: true, seed: 1 })
    expect(findingsIn(report)).toEqual([])
    const passed = new Set(report.checks.filter(({ outcome }) => outcome === 'passed').map(({ part }) => part))
    const unpassed = report.parts.filter((part) => part.state === 'stated' && !passed.has(part.name))
    expect(unpassed.map((part) => part.name)).toEqual(['purpose'])
  },
)
