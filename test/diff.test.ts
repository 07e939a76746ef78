import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { run, scratch } from './support/command.js'

const limits = (rate, size) =>
  `## Limits\n| Limit | Value |\n|-|-|\n| Rate | ${rate} per second per caller |\n| Body size | ${size} KiB |\n`

function pair() {
  const { folder, file } = scratch()
  file('old.md', limits(10, 1))
  file('new, 2.md', `\n${limits(5, 2)}`)
  return { file, diff: (...more) => run(['diff', 'old.md', 'new, 2.md', ...more], { cwd: folder }) }
}

const LOWER = 'A rate is now 5 per second per caller (was 10 per second per caller).'

test('the text report', async () => {
  expect(await pair().diff()).toEqual({
    status: 1,
    stderr: '',
    stdout: `8. Limits
  breaking  rate-lowered: ${LOWER}
            old.md:4 -> new, 2.md:5
  safe      limit-raised: Body size is now 2 KiB (was 1 KiB).
            old.md:5 -> new, 2.md:6

2 changes: 1 breaking.
`,
  })
})

test('JSON, Markdown and GitHub annotations', async () => {
  const { diff } = pair()
  const [json, markdown, github] = await Promise.all([
    diff('--json'),
    diff('--format', 'markdown'),
    diff('--format', 'github'),
  ])
  expect(JSON.parse(json.stdout).changes[0]).toEqual({
    ...{ code: 'rate-lowered', part: 'limits', breaking: true, accepted: false, message: LOWER, endpoints: [] },
    old: { file: 'old.md', line: 4, column: 10 },
    new: { file: 'new, 2.md', line: 5, column: 10 },
  })
  expect(markdown.stdout).toContain(`| limits | ${LOWER} | \`rate-lowered\` | old.md:4 | new, 2.md:5 |`)
  expect(github.stdout).toContain(`::error file=new%2C 2.md,line=5,title=rate-lowered::${LOWER} Before: old.md:4\n`)
})

test('a line pasted from the report accepts that change, and no other', async () => {
  const { file, diff } = pair()
  const known = await diff('--accept', file('known.txt', `\uFEFF# Agreed\r\n  breaking  rate-lowered: ${LOWER}\r\n`))
  expect(known).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('none breaking, 1 accepted') })
  const stale = await diff('--accept', file('stale.txt', `rate-lowered: ${LOWER.replace('now 5', 'now 8')}`))
  expect(stale).toMatchObject({ status: 1, stderr: expect.stringContaining('stale.txt:1 matches no change') })
})

test('a git revision brings its own referenced files and overlay', async () => {
  const { folder, file } = scratch()
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd: folder, stdio: 'ignore' },
    )
  const overlay = (size) =>
    `overlay: 1.1.0\ninfo: { title: A, version: '1' }\nactions: [{ target: $, update: { x-ninefold: { limits: { bodySize: ${size} KiB } } } }]`
  mkdirSync(join(folder, 'api'))
  file(
    'api/api.yaml',
    `openapi: 3.1.0\ninfo: { title: A, version: '1' }\npaths: { /a: { get: { parameters: [{ $ref: ../q.yaml }] } } }`,
  )
  file('q.yaml', '{ name: q, in: query, schema: { type: string } }')
  file('api/overlay.yaml', overlay(1))
  git('init')
  git('add', '.')
  git('commit', '-m', 'Start')
  file('q.yaml', '{ name: q, in: query, required: true, schema: { type: string } }')
  file('api/overlay.yaml', overlay(2))
  const diff = (old) =>
    run(['diff', old, 'api.yaml', '--overlay', 'overlay.yaml', '--json'], { cwd: join(folder, 'api') })

  const [found, noRevision, noFile] = await Promise.all(
    ['HEAD:api/api.yaml', 'nope:api.yaml', 'HEAD:apy.yaml'].map(diff),
  )
  expect(JSON.parse(found.stdout).changes.map(({ code, old }) => `${code} ${old.file}`)).toEqual([
    'parameter-became-required HEAD:q.yaml',
    'limit-raised HEAD:api/overlay.yaml',
  ])
  const annotated = async (...sides) =>
    (await run(['diff', ...sides, '--format', 'github'], { cwd: join(folder, 'api') })).stdout
  expect(await annotated('HEAD:api.yaml', './api.yaml')).toContain('::error file=q.yaml,line=1,')
  expect(await annotated('HEAD:api.yaml', join(folder, 'api/api.yaml'))).toContain('::error file=q.yaml,line=1,')
  expect(await annotated('api.yaml', 'HEAD:api.yaml')).toContain('::notice file=q.yaml,line=1,')
  expect(noRevision).toMatchObject({ status: 2, stderr: expect.stringContaining('Git has no revision "nope"') })
  expect(noFile).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean "api/api.yaml"?') })
})

test('an overlay goes to the side that is OpenAPI, whatever the files are called', async () => {
  const { folder, file } = scratch()
  file('CONTRACT', limits(10, 1))
  file('api.txt', "openapi: 3.1.0\ninfo: { title: A, version: '1' }\npaths: {}")
  file(
    'overlay.yaml',
    `overlay: 1.1.0\ninfo: { title: A, version: '1' }\nactions: [{ target: $, update: { x-ninefold: { limits: { bodySize: 2 KiB } } } }]`,
  )
  const diff = (fresh) => run(['diff', 'CONTRACT', fresh, '--overlay', 'overlay.yaml'], { cwd: folder })
  expect(await diff('api.txt')).toMatchObject({ stderr: '', stdout: expect.stringContaining('now 2 KiB (was 1 KiB)') })
  expect(await diff('CONTRACT')).toMatchObject({ status: 2, stderr: expect.stringContaining('which is Markdown') })
})
