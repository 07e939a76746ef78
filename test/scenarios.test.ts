import { readdirSync } from 'node:fs'
import { describe, test } from 'vitest'
import { inProject } from './support/command.js'
import { playScenario } from './support/scenario.js'

describe.each(['orders', 'rooms'])('%s', (example) => {
  const folder = inProject(`test/scenarios/${example}`)
  const files = readdirSync(folder).filter((name) => name.endsWith('.yaml'))
  test.each(files)('%s', (name) => playScenario(`${folder}/${name}`))
})
