import fc from 'fast-check'
import { expect, test } from 'vitest'
import { at, hostWith, scopeWith } from '../../test/support/expressions.js'
import { seeded } from '../../test/support/seeded.js'
import { parseJson } from '../base/json.js'
import { ExpressionFailed } from './failed.js'
import { compileTemplate } from './template.js'

const scraps = (text) => fc.array(fc.constantFrom(...text.split(' ')), { maxLength: 8 }).map((all) => all.join(''))

async function filled(json, self) {
  const template = compileTemplate({ json, at }, scopeWith())
  const value = await template.evaluate({ self }, hostWith({}))
  expect(parseJson(await template.write({ self }, hostWith({})))).toEqual(value)
  return value
}

test('text around a hole, and text put into one, stay as they are', async () => {
  const plain = scraps('$$x { } " \' \\ \n é \ud83d')
  const member = fc.oneof(fc.string({ unit: 'binary' }), scraps('${ self.member } " \\'))
  const property = fc.asyncProperty(plain, plain, member, async (before, after, member) => {
    const json = { text: `${before}\${self.member}\${'}'}${after}`, whole: ['${self.member}'] }
    expect(await filled(json, { member })).toEqual({ text: `${before}${member}}${after}`, whole: [member] })
  })
  await fc.assert(property, seeded(1, 100))
})

test('any text is a template, or is refused as an expression', async () => {
  const property = fc.asyncProperty(scraps('${ ${ } } { \' " \\ $ self .member 1 + : [ ] \ud83d'), async (text) => {
    await filled([text], { member: 'm' }).catch((error) => expect(error).toBeInstanceOf(ExpressionFailed))
  })
  await fc.assert(property, seeded(2, 300))
})
