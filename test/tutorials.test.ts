import { exec } from 'node:child_process'
import { chmodSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inProject, scratch, start } from './support/command.js'

// A tutorial is followed block by block, as a reader would follow it:
// - A `console` block has commands after `$ `, each with its output. `…` stands for any text.
// - A command whose output says "listening on" is a server. It gets a free port in place of the one shown.
// - Prose that says "Ctrl-C" stops the servers.
// - A `markdown` block replaces the sections of the same headings in `contract.md`.
// - A `diff` block edits, and any other block is, the file that the prose above it names last.

const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/g

const stepsIn = (page) =>
  [...page.matchAll(/(.*?)^```(\w+)\n(.*?)^```$/gms)].map(([, prose, language, text]) => ({ prose, language, text }))

const commandsIn = (text) =>
  [...text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({ command, shown }))

function patternOf(shown) {
  const literal = shown.trim().replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
  return new RegExp(`^${literal.replace(/\n?…\n?/g, '[^]*')}$`)
}

function withSections(contract, text) {
  const sectionsOf = (whole) => whole.split(/^(?=## )/m)
  const headingOf = (section) => section.split('\n')[0]
  return sectionsOf(contract)
    .map((old) => sectionsOf(text).find((section) => headingOf(section) === headingOf(old)) ?? old)
    .join('\n')
}

function withDiff(source, diff) {
  const [, removed, added] = /^-(.*\n)\+(.*\n)$/.exec(diff)
  expect(source).toContain(removed)
  return source.replace(removed, added)
}

/** A reader's terminals, in an empty folder and with `ninefold` on the path. */
function terminals() {
  const { folder, file } = scratch()
  chmodSync(file('ninefold', `#!/bin/sh\nexec "${process.execPath}" "${inProject('dist/cli/main.js')}" "$@"\n`), 0o755)
  const env = { ...process.env, NO_COLOR: '1', PATH: `${folder}:${process.env.PATH}` }
  /** The running servers, by the address that the tutorial shows. */
  const servers = new Map()

  const toReal = (command) => command.replace(ADDRESS, (shown) => servers.get(shown).url)
  const toShown = (output) =>
    output
      .replace(ADDRESS, (real) => [...servers].find(([, { url }]) => url === real)?.[0] ?? real)
      .replaceAll('\r', '')
      .trim()

  function startServer(command) {
    const [program, ...args] = command.replace(/( --port)? \d+$/, '').split(' ')
    return program === 'node'
      ? start(['0'], { cwd: folder, script: args[0] })
      : start([...args, '--port', '0'], { cwd: folder })
  }

  async function type({ command, shown }) {
    const address = /listening on (\S+)/.exec(shown)?.[1]
    if (address) {
      expect(servers.has(address), `${address} is still in use`).toBe(false)
      const server = await startServer(toReal(command))
      servers.set(address, server)
      await expect.poll(() => toShown(server.output.stdout), { timeout: 30_000 }).toMatch(patternOf(shown))
    } else {
      const output = await new Promise((done) =>
        exec(toReal(command), { cwd: folder, env }, (_, stdout, stderr) => done(stdout + stderr)),
      )
      expect(toShown(output), command).toMatch(patternOf(shown))
    }
  }

  async function interrupt() {
    for (const server of [...servers.values()].reverse()) await server.stop('SIGINT')
    servers.clear()
  }

  return { type, interrupt, write: file, read: (name) => readFileSync(join(folder, name), 'utf8') }
}

test.each(readdirSync(inProject('docs/tutorials')))(
  'the commands of %s print what it shows',
  { timeout: 180_000 },
  async (page) => {
    const { type, interrupt, write, read } = terminals()
    for (const { prose, language, text } of stepsIn(readFileSync(inProject(`docs/tutorials/${page}`), 'utf8'))) {
      const name = [...prose.matchAll(/`(\w+\.\w+)`/g)].at(-1)?.[1]
      if (prose.includes('Ctrl-C')) await interrupt()
      if (language === 'console') for (const command of commandsIn(text)) await type(command)
      else if (language === 'markdown') write('contract.md', withSections(read('contract.md'), text))
      else write(name, language === 'diff' ? withDiff(read(name), text) : text)
    }
  },
)
