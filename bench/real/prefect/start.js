// A fresh Prefect server on SQLite, without its background services. Whatever could call out is switched off.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { freePort, freshFolder, fromConda, launch } from '../daemon.js'

const basic = (pair) => ({ authorization: `Basic ${btoa(pair)}` })

export async function start() {
  // Prefect needs greenlet, which SQLAlchemy 2.1 no longer brings.
  const bin = fromConda('prefect', 'prefect=3.6', 'sqlalchemy=2.0')
  const [folder, port, pair] = [freshFolder('prefect'), await freePort(), `keeper:${randomUUID()}`]
  const url = `http://127.0.0.1:${port}/api`
  const env = {
    PATH: bin,
    HOME: folder,
    TZ: 'UTC',
    DO_NOT_TRACK: '1',
    PREFECT_HOME: folder,
    PREFECT_API_URL: url,
    PREFECT_SERVER_API_AUTH_STRING: pair,
    PREFECT_SERVER_ANALYTICS_ENABLED: 'false',
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: 'false',
    PREFECT_API_BLOCKS_REGISTER_ON_START: 'false',
  }
  const args = `server start --host 127.0.0.1 --port ${port} --no-services --no-ui --analytics-off`.split(' ')
  const credential = basic(pair)
  const ready = { contractUrl: `${url}/openapi.json`, headers: credential }
  return {
    ...(await launch(join(bin, 'prefect'), args, { cwd: folder, env }, ready)),
    url,
    credential,
    wrongCredential: basic('keeper:not-the-password'),
  }
}
