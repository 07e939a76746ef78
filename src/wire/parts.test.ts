import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CEILINGS } from './malformed.js'
import { piecesOf } from './parts.js'

const TYPE = 'multipart/form-data; boundary=bound'

/** Content that often comes close to a boundary. */
const contents = fc
  .array(fc.constantFrom('\r', '\n', '\r\n', '-', '\r\n--', '\r\n--bou', 'bound', 'x', '\0'), { maxLength: 30 })
  .map((pieces) => pieces.join(''))
  .filter((text) => !`\r\n${text}`.includes('\r\n--bound'))

const bodyOf = (texts) =>
  `${texts.map((text, index) => `--bound\r\nContent-Disposition: form-data; name="${index}"\r\n\r\n${text}\r\n`).join('')}--bound--\r\n`

async function read(body, sizes) {
  const source = []
  for (let at = 0; at < body.length; at += source.at(-1).length)
    source.push(Buffer.from(body.slice(at, at + sizes[source.length % sizes.length])))
  const texts = []
  for await (const { head, bytes } of piecesOf(source, TYPE, CEILINGS))
    texts[head.name] = (texts[head.name] ?? '') + bytes
  return texts
}

const [bodies, sizes] = [contents, fc.integer({ min: 1, max: 70 })].map((each) =>
  fc.array(each, { minLength: 1, maxLength: 4 }),
)

test('parts come out whole, wherever the body is cut into packets', () =>
  fc.assert(
    fc.asyncProperty(bodies, sizes, async (texts, cuts) => {
      expect(await read(bodyOf(texts), cuts)).toEqual(texts)
    }),
    { seed: 1, numRuns: 1500 },
  ))

test('a body that ends before its closing boundary is malformed, and never waited for', async () => {
  const body = bodyOf(['one', 'two'])
  for (let end = 1; end < body.length - 2; end++)
    for (const size of [1, 7, 500])
      await expect(read(body.slice(0, end), [size]), `${end}`).rejects.toThrow('closing boundary')
})
