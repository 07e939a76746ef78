// A fresh Gitea on SQLite with one administrator, `keeper`. Whatever could call out is switched off.
import { execFileSync } from 'node:child_process'
import { chownSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { freePort, freshFolder, fromConda, launch } from '../daemon.js'

const settings = (folder, port) => ({
  server: { HTTP_ADDR: '127.0.0.1', HTTP_PORT: port, DOMAIN: '127.0.0.1', OFFLINE_MODE: true, DISABLE_SSH: true },
  database: { DB_TYPE: 'sqlite3', PATH: join(folder, 'gitea.db'), SQLITE_JOURNAL_MODE: 'WAL' },
  security: { INSTALL_LOCK: true, DISABLE_WEBHOOKS: true, PASSWORD_CHECK_PWN: false },
  webhook: { ALLOWED_HOST_LIST: 'loopback' },
  repository: { DISABLE_MIGRATIONS: true },
  mirror: { ENABLED: false },
  mailer: { ENABLED: false },
  federation: { ENABLED: false },
  actions: { ENABLED: false },
  openid: { ENABLE_OPENID_SIGNIN: false, ENABLE_OPENID_SIGNUP: false },
  picture: { DISABLE_GRAVATAR: true, ENABLE_FEDERATED_AVATAR: false },
  // An administrator can run even a disabled task through the API, so its address is this instance.
  'cron.update_checker': { ENABLED: false, HTTP_ENDPOINT: `http://127.0.0.1:${port}/api/v1/version` },
  // The default indexer works in the background, so searches would depend on timing.
  indexer: { ISSUE_INDEXER_TYPE: 'db' },
  log: { LEVEL: 'Error' },
})

const ini = (sections) =>
  Object.entries(sections)
    .flatMap(([name, keys]) => [`[${name}]`, ...Object.entries(keys).map(([key, value]) => `${key} = ${value}`)])
    .join('\n')

export async function start() {
  const bin = fromConda('gitea', 'gitea=1.25')
  const [folder, port] = [freshFolder('gitea'), await freePort()]
  const config = join(folder, 'app.ini')
  writeFileSync(config, ini(settings(folder, port)))

  // Gitea refuses to run as root.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {}
  if (user.uid) for (const path of [folder, config]) chownSync(path, user.uid, user.gid)
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: folder, USER: 'git', TZ: 'UTC' }
  const options = { ...user, cwd: folder, env }
  const [program, common] = [join(bin, 'gitea'), ['--config', config, '--work-path', folder]]
  const gitea = (words) => execFileSync(program, [...common, ...words.split(' ')], { ...options, encoding: 'utf8' })

  gitea('migrate')
  const said = gitea(
    'admin user create --username keeper --email keeper@example.test --random-password --admin --must-change-password=false --access-token',
  )
  const token = /\b[0-9a-f]{40}\b/.exec(said)[0]
  const origin = `http://127.0.0.1:${port}`
  return {
    ...(await launch(program, [...common, 'web'], options, { contractUrl: `${origin}/swagger.v1.json` })),
    url: `${origin}/api/v1`,
    credential: { authorization: `token ${token}` },
    wrongCredential: { authorization: `token ${'0'.repeat(40)}` },
  }
}
