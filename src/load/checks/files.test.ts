import { expect, test } from 'vitest'
import { contractIn } from '../../../test/support/examples.js'
import { FILES_TEXT } from '../../../test/support/files.js'
import { changed, fileOf } from '../../../test/support/verify.js'
import { readContract } from '../load.js'

const ALLOWED = '1..2 KiB; image/*, text/*, application/pdf'
const COVER = 'cover | file | no | | |'

test.each([
  ['..20', { most: 20 }],
  ['1,000..1.5 MB', { least: 1000, most: 1_500_000 }],
  ['image/*, Video/*, text/plain; ..10 MiB', { most: 10_485_760, types: ['image/*', 'video/*', 'text/plain'] }],
  ['`*/*`', {}],
])('the Allowed values %s bound a file', (cell, bounds) => {
  const { shapes } = contractIn(changed(FILES_TEXT, [ALLOWED, cell]))
  expect(shapes.get('Doc').fields.get('content').schema.file).toEqual(bounds)
})

test.each([
  [ALLOWED, '..10 miles', 'bad-value', 'not a range of sizes'],
  [ALLOWED, '2 MB..1 MB', 'bad-value', 'No size'],
  [ALLOWED, 'png', 'bad-value', 'neither a range of sizes nor a media type'],
  [COVER, 'cover | list of file | no | | |', 'bad-file', 'inside a list'],
  [COVER, `${COVER} |\n| proof | Signing | no | | |`, 'bad-file', 'inside a list, a map or a shape'],
  [COVER, 'cover | file | no | | self.content |', 'bad-file', 'only a request can give its content'],
  [COVER, `${COVER} write-only`, 'bad-file', 'no reply may show'],
  ['Doc.cover', 'Doc.note', 'bad-payload', 'no file called "note"'],
  ['200 | Doc.cover', '201 | Doc.cover', 'bad-file', 'cannot answer with the file'],
  ['cover | read Doc', 'cover | list Doc', 'bad-file', 'cannot answer with the file'],
])('"%s" as "%s" is %s', async (from, to, code, words) => {
  const { diagnostics } = await readContract(fileOf(changed(FILES_TEXT, [from, to])))
  expect(diagnostics).toContainEqual(expect.objectContaining({ code, message: expect.stringContaining(words) }))
})
