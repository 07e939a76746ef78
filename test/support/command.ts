import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'

/** A path in the project. */
export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

/** A folder that lasts as long as the test. `file` writes into it and gives the path. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'ninefold-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const file = (name, content) => {
    writeFileSync(join(folder, name), content)
    return join(folder, name)
  }
  return { folder, file }
}

function launch(args, { env, cwd, script = inProject('dist/cli/main.js') } = {}) {
  const child = spawn(process.execPath, [script, ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', ...env },
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  const closed = once(child, 'close').then(([status]) => ({ status, ...output }))
  const stop = (signal = 'SIGKILL') => {
    child.kill(signal)
    return closed
  }
  onTestFinished(() => stop())
  return { child, output, closed, stop }
}

/** Runs the built command to its end: `{ status, stdout, stderr }`. */
export const run = (args, options) => launch(args, options).closed

/** Starts the built command, or `script`, as a server: `{ url, output, pid, stop(signal) }`. It ends with the test. */
export function start(args, options) {
  const { child, output, closed, stop } = launch(args, options)
  return new Promise((resolve, reject) => {
    child.stdout.on('data', () => {
      const url = /listening on (http:\S+)\s/.exec(output.stdout)?.[1]
      if (url) resolve({ url, output, stop, pid: child.pid })
    })
    closed.then(({ stderr }) => reject(new Error(`did not start: ${stderr}`)))
  })
}
