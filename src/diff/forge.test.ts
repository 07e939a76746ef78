import { expect, test } from 'vitest'
import { contractIn } from '../../test/support/examples.js'
import { FORGE_TEXT } from '../../test/support/forge.js'
import { edited } from '../../test/support/markdown.js'
import { diff } from './diff.js'

test.each([
  ['/orgs/{org.name}/repos | list', '/orgs/{org.key}/repos | list', '`org.key` (was `org.name`)'],
  ['| no | | | | expanded, detach', '| no | | | | detach', 'parent'],
  ['| expand | issue |', '| expand | issue.parent |', 'no longer expands'],
  ['"Ship it"', '"Test it"', 'first records of `Server`'],
  ['${origin}/docs", "you"', '${origin}/help", "you"', 'the reply body'],
  [' as text/plain', '', 'text/plain'],
  ['| by name |', '| by -name |', '`by -name` (was `by name`)'],
  ['| locked | close | not shown', '| locked | close | closed', 'was open, and is now stated'],
])('%s as %s is a change', (from, to, words) => {
  const changes = diff(contractIn(FORGE_TEXT), contractIn(edited(FORGE_TEXT, [from, to])))
  expect(changes.map(({ message }) => message).join('\n')).toContain(words)
})
