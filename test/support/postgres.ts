import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import pg from 'pg'
import { onTestFinished } from 'vitest'

/** A server on which tests may make databases. `.ci/postgres` provides one. */
export const POSTGRES = process.env.NINEFOLD_TEST_POSTGRES

/** Runs SQL on a connection of its own, and gives the rows. */
export async function ask(url, text) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(text)).rows
  } finally {
    await client.end()
  }
}

/** The URL of an empty database that lasts as long as the test. */
export async function newDatabase(options = '') {
  const url = new URL(POSTGRES)
  const name = `ninefold_test_${randomUUID().replaceAll('-', '')}`
  await ask(POSTGRES, `CREATE DATABASE ${name} ${options}`)
  onTestFinished(() => ask(POSTGRES, `DROP DATABASE ${name} WITH (FORCE)`))
  url.pathname = name
  return url.href
}

/** A line to the server that a test can break. */
export async function relay(target) {
  const { hostname, port } = new URL(target)
  const sockets = new Set()
  let state = 'open'
  let losing = false
  const server = createServer((near) => {
    if (state === 'dropped') return near.destroy()
    const far = connect(Number(port || 5432), hostname)
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from)
      from.on('error', () => {}).on('close', () => to.destroy())
      from.on('data', (bytes) => {
        if (losing && from === far && bytes.includes('COMMIT')) {
          losing = false
          to.destroy()
        } else if (state === 'open') to.write(bytes)
      })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const drop = () => {
    state = 'dropped'
    for (const socket of sockets) socket.destroy()
  }
  onTestFinished(() => {
    drop()
    server.close()
  })
  const url = new URL(target)
  url.host = `127.0.0.1:${server.address().port}`
  return {
    url: url.href,
    drop,
    restore() {
      state = 'open'
    },
    silence() {
      state = 'silent'
    },
    loseAnswerToCommit() {
      losing = true
    },
  }
}
