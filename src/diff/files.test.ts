import { expect, test } from 'vitest'
import { contractIn } from '../../test/support/examples.js'
import { FILES_TEXT } from '../../test/support/files.js'
import { changed } from '../../test/support/verify.js'
import { diff } from './diff.js'

test.each([
  ['1..2 KiB', '1..1 KiB', 'request-bound-tightened', 'is at most 1 KiB (was at most 2 KiB)'],
  ['1..2 KiB', '..2 KiB', 'reply-bound-loosened', 'is at least 0 bytes'],
  ['1..2 KiB', '1..', 'request-constraint-changed', 'is at most the Body size'],
  ['image/*', 'image/png', 'request-value-removed', 'can no longer be of the type `image/*`'],
  ['application/pdf', 'application/*', 'reply-value-added', 'can now also be of the type `application/*`'],
  ['Doc.cover', 'Doc.scan', 'action-changed', 'the file that it serves'],
  ['Doc.scan', 'Doc', 'reply-type-changed', 'is now of type object'],
])('%s, when it becomes %s, is %s', (from, to, code, words) => {
  const changes = diff(contractIn(FILES_TEXT), contractIn(changed(FILES_TEXT, [from, to])))
  expect(changes.map((change) => [change.code, change.message])).toContainEqual([code, expect.stringContaining(words)])
})
