import pg from 'pg'
import type { Rows, Sql, Steps } from '../sql/statement.js'

/** How long a server may take to accept a connection, or to answer a heartbeat. */
export const PATIENCE = 5000

const SETTINGS = [
  'search_path = ninefold',
  "default_transaction_isolation = 'read committed'",
  'extra_float_digits = 3',
  // Every statement is written for one index, and a plan that was made while a table was empty must still use it.
  'plan_cache_mode = force_generic_plan',
  'enable_seqscan = off',
  'enable_bitmapscan = off',
  'jit = off',
  // A node that has vanished or frozen must not keep its locks.
  'tcp_keepalives_idle = 10',
  'tcp_keepalives_interval = 2',
  'tcp_keepalives_count = 3',
  "idle_in_transaction_session_timeout = '5min'",
]

const SET_UP = `${SETTINGS.map((setting) => `SET ${setting};`).join(' ')}
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// No bigint in a store is near 2^53: they count rows.
const types = new pg.TypeOverrides()
types.setTypeParser(pg.types.builtins.INT8, Number)

const MOST_PREPARED = 500
const prepared = new Map<string, { readonly name?: string; readonly text: string }>()

function prepare(source: string): { readonly name?: string; readonly text: string } {
  let count = 0
  const text = source.replaceAll('?', () => `$${++count}`)
  if (prepared.size >= MOST_PREPARED) return { text }
  const statement = { name: `ninefold_${prepared.size}`, text }
  prepared.set(source, statement)
  return statement
}

/** A server, and one way to connect to it. */
export interface Target extends Pick<pg.ClientConfig, 'connectionString' | 'ssl'> {
  readonly sslnegotiation: 'postgres' | 'direct'
}

/** A connection that sends statements without waiting for the answers to earlier ones. */
export class Connection extends pg.Client {
  constructor(target: Target) {
    super({
      ...target,
      fallback_application_name: 'ninefold',
      connectionTimeoutMillis: PATIENCE,
      keepAlive: true,
      pipeline: true,
      types,
    })
    // Every statement that is under way, or comes later, fails with the error too.
    this.on('error', () => {})
  }

  async setUp(): Promise<void> {
    await this.query(SET_UP)
  }

  readonly send = (statement: Sql): Promise<Rows> => this.sendAll([statement])

  /** Sends statements in one packet, and gives the rows of the last. Rejects with the first error. */
  async sendAll(statements: readonly Sql[]): Promise<Rows> {
    const { stream } = this.connection
    stream.cork()
    const answers = statements.map((statement) => {
      const { name, text } = prepared.get(statement.text) ?? prepare(statement.text)
      return this.query({ name, text, values: statement.values as unknown[], rowMode: 'array' })
    })
    stream.uncork()
    return (await Promise.all(answers)).at(-1)?.rows ?? []
  }

  /** As `sendAll`, but in one packet with all else that is sent before the process next waits. */
  sendSoon(statements: readonly Sql[]): Promise<Rows> {
    const { stream } = this.connection
    stream.cork()
    process.nextTick(() => process.nextTick(() => stream.uncork()))
    return this.sendAll(statements)
  }

  /** Destroys the socket without a clean shutdown, as for a server that does not answer. */
  sever(reason: Error): void {
    this.connection.stream.destroy(reason)
  }
}

export async function run<T>(steps: Steps<T>, send: (statement: Sql) => Promise<Rows>): Promise<T> {
  let step = steps.next()
  while (!step.done) step = steps.next(await send(step.value))
  return step.value
}
