// A fresh Vault in development mode, which keeps all in memory. Nothing is mounted that could call out.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { freePort, freshFolder, fromConda, launch } from '../daemon.js'

export async function start() {
  const program = join(fromConda('vault', 'vault=1.21'), 'vault')
  const [folder, port, token] = [freshFolder('vault'), await freePort(), randomUUID()]
  const env = {
    HOME: folder,
    TZ: 'UTC',
    VAULT_DEV_LISTEN_ADDRESS: `127.0.0.1:${port}`,
    VAULT_DEV_ROOT_TOKEN_ID: token,
    CHECKPOINT_DISABLE: '1',
    // Without this, a library in Vault starts a message bus that outlives it.
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  }
  const url = `http://127.0.0.1:${port}/v1`
  const credential = { 'x-vault-token': token }
  // The store of secrets is mounted last, and the contract holds only what is mounted.
  const ready = {
    readyUrl: `${url}/secret/config`,
    contractUrl: `${url}/sys/internal/specs/openapi`,
    headers: credential,
  }
  return {
    ...(await launch(program, ['server', '-dev', '-dev-no-store-token'], { cwd: folder, env }, ready)),
    url,
    credential,
    wrongCredential: { 'x-vault-token': 'not-the-token' },
  }
}
