import fc from 'fast-check'
import { expect, test } from 'vitest'
import { seeded } from '../../test/support/seeded.js'
import { fillPath, parameterNames } from './path-template.js'
import { Router } from './router.js'

const scraps = (text) => fc.array(fc.constantFrom(...text.split(' ')), { maxLength: 10 }).map((all) => all.join(''))

test('a filled template is routed back to the same values', () => {
  const literal = fc.constantFrom('notes', 'café', 'a b', '$all', 'v1.2')
  const segment = fc.tuple(fc.constantFrom('', '', 'v', '@'), fc.constantFrom('', '', ':send', '.json'))
  const value = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    scraps('/ % %2F ? # + . :send .json').filter(Boolean),
  )
  const steps = fc.array(fc.tuple(literal, segment, value), { minLength: 1, maxLength: 3 })
  const property = fc.property(steps, (steps) => {
    const template = steps.map(([name, [before, after]], index) => `/${name}/${before}{p${index}}${after}`).join('')
    const values = Object.fromEntries(steps.map(([, , value], index) => [`p${index}`, value]))
    const router = new Router()
    router.add('GET', template, true)
    const { params } = router.match('GET', fillPath(template, values))
    expect(parameterNames(template)).toEqual(Object.keys(values))
    expect(Object.fromEntries([...params].map(([name, text]) => [name, decodeURIComponent(text)]))).toEqual(values)
  })
  fc.assert(property, seeded(1, 200))
})

test('any template and any path give a verdict', () => {
  const text = scraps('/ / { } {a} {b} {__proto__} % %FF %2f . .. ? # ( [ * \\ é \ud83d').map((rest) => `/${rest}`)
  const property = fc.property(text, text, (template, path) => {
    const router = new Router()
    router.add('GET', template, true)
    expect(['found', 'not found']).toContain(router.match('GET', path).kind)
  })
  fc.assert(property, seeded(2, 200))
})
