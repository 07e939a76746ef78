import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import pg from 'pg'
import { stopAll } from './server.js'

/** Runs `work` with a way to make databases, which are dropped afterwards, and a way to read the server's CPU time. */
export async function withDatabases(url, work) {
  const client = new pg.Client(url)
  await client.connect()
  const names = []
  const newDatabase = async () => {
    names.push(`ninefold_bench_${randomUUID().replaceAll('-', '')}`)
    await client.query(`CREATE DATABASE ${names.at(-1)}`)
    return Object.assign(new URL(url), { pathname: names.at(-1) }).href
  }
  // Those that have ended stay in it, so that the sum never falls.
  const times = new Map()
  const cpuTime = async () => {
    for (const { pid } of (await client.query('SELECT pid FROM pg_stat_activity')).rows)
      times.set(pid, microsecondsOf(pid) ?? times.get(pid) ?? 0)
    return [...times.values()].reduce((sum, time) => sum + time)
  }
  try {
    return await work(newDatabase, cpuTime)
  } finally {
    await stopAll()
    for (const name of names) await client.query(`DROP DATABASE ${name} WITH (FORCE)`)
    await client.end()
  }
}

/** The CPU time of a process, which Linux tells where the server is on this machine. */
function microsecondsOf(pid) {
  try {
    return Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8'), 10) / 1000
  } catch {
    return undefined
  }
}
