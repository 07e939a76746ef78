import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))

export const NINEFOLD = inProject('dist/cli/main.js')

// Not the system's temporary folder, which may be in memory, where a commit costs nothing.
mkdirSync(inProject('.ninefold'), { recursive: true })
const scratch = mkdtempSync(inProject('.ninefold/bench-'))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))
process.on('SIGINT', () => process.exit(130))

let files = 0

/** The name of a new file that lasts as long as the run. */
export function scratchFile(ending, text) {
  const file = join(scratch, `${++files}.${ending}`)
  if (text !== undefined) writeFileSync(file, text)
  return file
}

const running = new Set()

/** Runs a Node program until it names its address. What it logs after that is read and dropped. */
export function start(args, address = /listening on (http:\/\/127\.0\.0\.1:\d+)\D/i) {
  const child = spawn(process.execPath, ['--require', inProject('bench/probe.cjs'), ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  })
  const closed = once(child, 'close')
  const server = {
    /** CPU time in microseconds, and memory in MB. */
    async usage() {
      child.send('usage')
      return (await once(child, 'message'))[0]
    },
    async stop() {
      running.delete(server)
      child.kill('SIGKILL')
      await closed
    },
  }
  running.add(server)
  return new Promise((resolve, reject) => {
    let said = ''
    const hear = (text) => {
      said += text
      server.url = address.exec(said)?.[1]
      if (server.url === undefined) return
      for (const stream of [child.stdout, child.stderr]) stream.off('data', hear).resume()
      resolve(server)
    }
    for (const stream of [child.stdout, child.stderr]) stream.on('data', hear)
    closed.then(() => reject(new Error(`${args.join(' ')} did not start:\n${said}`)))
  })
}

/** Runs `ninefold` to its end, or for so many seconds. */
export const ninefold = (args, seconds = 120) =>
  new Promise((resolve) => {
    const limits = { timeout: seconds * 1000, killSignal: 'SIGKILL', maxBuffer: 2 ** 28 }
    const child = execFile(process.execPath, [NINEFOLD, ...args], limits, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    )
  })

/** `ninefold serve` as it comes: with its log, its metrics and a store on disk. */
export const serve = (contract, { db = scratchFile('db'), callers } = {}) =>
  start([NINEFOLD, 'serve', contract, '--port', '0', '--db', db, ...(callers ? ['--callers', callers] : [])])

export const stopAll = () => Promise.all([...running].map((server) => server.stop()))
