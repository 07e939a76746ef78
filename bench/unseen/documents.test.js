// Ordinary documents to which no rule of the reader was fitted. The share of their scenarios that hold is a
// measurement, so some fail. A document that a rule gets written for moves to test/documents/samples/.
import { readdirSync, readFileSync } from 'node:fs'
import { CORE_SCHEMA, load } from 'js-yaml'
import { describe, test } from 'vitest'
import { play } from '../../test/support/scenario.js'
import { mocked } from '../../test/support/service.js'
import { inProject } from '../server.js'

const folder = inProject('bench/unseen/documents')

describe.each(readdirSync(folder).filter((name) => name.endsWith('.md')))('%s', (name) => {
  const scenarios = load(readFileSync(`${folder}/${name.replace(/md$/, 'yaml')}`, 'utf8'), { schema: CORE_SCHEMA })
  test.each(scenarios)('$about', (scenario) => play(scenario, () => mocked(`${folder}/${name}`)))
})
