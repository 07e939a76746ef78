// A fresh PowerDNS authoritative server on SQLite. Whatever could call out is switched off.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { freePort, freshFolder, installed, launch } from '../daemon.js'

const packages = ['pdns-server', 'pdns-backend-sqlite3', 'sqlite3']

/** Unpacks Debian's packages, and those of their dependencies that the system lacks. The system is not changed. */
function install(home) {
  const run = (program, ...args) => execFileSync(program, args, { cwd: home, encoding: 'utf8', stdio: 'pipe' })
  const plan = run('apt-get', 'install', '--simulate', '--no-install-recommends', ...packages)
  const lacking = [...plan.matchAll(/^Inst (\S+)/gm)].map(([, name]) => name)
  run('apt-get', 'download', ...new Set([...packages, ...lacking]))
  for (const file of readdirSync(home)) run('dpkg', '--extract', file, home)
}

const settings = ({ folder, modules, dnsPort, port, key }) => ({
  launch: 'gsqlite3',
  'module-dir': modules,
  'gsqlite3-database': join(folder, 'pdns.db'),
  'gsqlite3-dnssec': 'yes',
  'socket-dir': folder,
  'local-address': '127.0.0.1',
  'local-port': dnsPort,
  'query-local-address': '127.0.0.1',
  'webserver-address': '127.0.0.1',
  'webserver-port': port,
  api: 'yes',
  'api-key': key,
  'security-poll-suffix': '',
  'only-notify': '',
  primary: 'no',
  secondary: 'no',
  'zone-metadata-cache-ttl': 0,
  'dnssec-key-cache-ttl': 0,
})

export async function start() {
  const home = installed('powerdns', install)
  const libraries = ['usr/lib', 'lib']
    .map((path) => join(home, path))
    .filter(existsSync)
    .flatMap((path) => readdirSync(path).map((name) => join(path, name)))
  const modules = libraries.map((path) => join(path, 'pdns')).find(existsSync)
  const [folder, port, dnsPort, key] = [freshFolder('powerdns'), await freePort(), await freePort(), randomUUID()]
  const options = { cwd: folder, env: { LD_LIBRARY_PATH: libraries.join(':'), TZ: 'UTC' } }

  const input = readFileSync(join(home, 'usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql'))
  execFileSync(join(home, 'usr/bin/sqlite3'), ['pdns.db'], { ...options, input })
  const lines = Object.entries(settings({ folder, modules, dnsPort, port, key })).map((pair) => `${pair.join('=')}\n`)
  writeFileSync(join(folder, 'pdns.conf'), lines.join(''))

  const origin = `http://127.0.0.1:${port}`
  const credential = { 'x-api-key': key }
  const ready = { contractUrl: `${origin}/api/docs`, headers: { ...credential, accept: 'application/json' } }
  return {
    ...(await launch(join(home, 'usr/sbin/pdns_server'), [`--config-dir=${folder}`], options, ready)),
    url: `${origin}/api/v1`,
    credential,
    wrongCredential: { 'x-api-key': 'not-the-key' },
  }
}
