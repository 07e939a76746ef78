import { randomUUID } from 'node:crypto'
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
