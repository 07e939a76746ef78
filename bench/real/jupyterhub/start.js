// A fresh JupyterHub on SQLite with one administrator, `keeper`. It has no proxy and no login, and serves no contract.
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { freePort, freshFolder, fromConda, launch } from '../daemon.js'

const settings = (origin, token) => `
from jupyterhub.proxy import Proxy

class NoProxy(Proxy):
    async def add_route(self, *route): pass
    async def delete_route(self, route): pass
    async def get_all_routes(self): return {}

c.JupyterHub.proxy_class = NoProxy
c.Proxy.should_start = False
c.JupyterHub.bind_url = c.JupyterHub.hub_bind_url = '${origin}'
c.JupyterHub.authenticator_class = 'null'
c.Authenticator.admin_users = {'keeper'}
c.JupyterHub.api_tokens = {'${token}': 'keeper'}
`

export async function start() {
  const bin = fromConda('jupyterhub', 'jupyterhub-base=5.4', 'python=3.12')
  const [folder, port, token] = [freshFolder('jupyterhub'), await freePort(), randomUUID()]
  const origin = `http://127.0.0.1:${port}`
  writeFileSync(join(folder, 'jupyterhub_config.py'), settings(origin, token))
  // Scopes are listed in the order of a Python set, on which two instances would agree only by chance.
  const options = { cwd: folder, env: { PATH: bin, HOME: folder, TZ: 'UTC', PYTHONHASHSEED: '0' } }
  const url = `${origin}/hub/api`
  return {
    ...(await launch(join(bin, 'jupyterhub'), [], options, { readyUrl: `${url}/` })),
    url,
    credential: { authorization: `token ${token}` },
    wrongCredential: { authorization: 'token not-the-token' },
  }
}
