import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readAny } from '../src/document/open.js'
import { isError } from '../src/load/diagnostics/report.js'
import { readContract } from '../src/load/load.js'
import { loadMarkdown } from '../src/load/markdown/load-markdown.js'
import { PARTS } from '../src/model/parts.js'
import { send } from './support/client.js'
import { inProject, run, scratch } from './support/command.js'
import { mocked } from './support/service.js'

const PAGES = [
  'README.md',
  'ARCHITECTURE.md',
  ...readdirSync(inProject('docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]

const textOf = (page) => readFileSync(inProject(page), 'utf8')

const blocksIn = (page) =>
  [...textOf(page).matchAll(/^(`{3,})(\w*)\n(.*?)^\1$/gms)].map(([, , language, text]) => ({ language, text }))

const proseOf = (page) => textOf(page).replace(/^(`{3,}).*?^\1$/gms, '')

describe.each(PAGES)('%s', (page) => {
  test('links lead somewhere', () => {
    const anchorsIn = (file) =>
      [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      )
    const targets = [...proseOf(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, target]) => target)
    const broken = targets.filter((target) => {
      const [path, anchor] = target.split('#')
      const file = path ? join(dirname(page), path) : page
      return !existsSync(inProject(file)) || (anchor !== undefined && !anchorsIn(file).includes(anchor))
    })
    expect(broken).toEqual([])
  })

  test('its contracts load: a piece of one, as some part of a contract that is otherwise open', async () => {
    const loads = (text) => !loadMarkdown(text, page).diagnostics.some(isError)
    const pieces = page.includes('/tutorials/') ? [] : blocksIn(page).filter(({ language }) => language === 'markdown')
    const wholes = ({ text }) =>
      /^## /m.test(text) ? [text] : PARTS.slice(1).map(({ title }) => `## ${title}\n\n${text}`)
    expect(pieces.filter((piece) => !wholes(piece).some(loads))).toEqual([])
    for (const { text } of blocksIn(page).filter(({ text }) => /^(openapi|swagger):/.test(text))) {
      expect((await readContract(scratch().file('openapi.yaml', text))).diagnostics).toEqual([])
    }
  })
})

test.each(readdirSync(inProject('examples')))('the %s example has no errors', async (name) => {
  const file = readdirSync(inProject(`examples/${name}`)).find((file) => file.endsWith('.md'))
  expect((await readAny(inProject(`examples/${name}/${file}`))).diagnostics.filter(isError)).toEqual([])
})

test('the README’s document answers as it shows', async () => {
  const [text, shown] = ['md', 'console'].map(
    (wanted) => blocksIn('README.md').find(({ language }) => language === wanted).text,
  )
  const api = await mocked(scratch().file('spec.md', text))
  const reply = await send(api.url, 'POST /parcels', { json: { recipient: 'Ada' }, headers: { 'x-api-key': 'any' } })
  const withoutId = (body) => body.trim().replace(/par_\w{16}/, 'par_')
  expect(withoutId(reply.text)).toBe(withoutId(shown.trim().split('\n').at(-1)))
})

test('the page of commands is their own help', async () => {
  const helpOf = async (...command) => (await run([...command, '--help'])).stdout.trim()
  const names = [...(await helpOf()).split('Commands:')[1].matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => name)
  const sections = []
  for (const name of names) {
    const help = await helpOf(name)
    expect(help, name).toContain('Examples:')
    sections.push(`## ${name}\n\n\`\`\`text\n${help}\n\`\`\`\n`)
  }
  const [introduction] = textOf('docs/reference/commands.md').split(/^(?=## )/m)
  await expect(introduction + sections.join('\n')).toMatchFileSnapshot(inProject('docs/reference/commands.md'))
})
