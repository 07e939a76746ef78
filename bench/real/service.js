// A service is a folder that holds start.js, first.js and second.js. For reach.js, it also holds watched.js.
import { existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

export function quit(status, message) {
  console.log(message)
  process.exit(status)
}

/** `given` is the name of a folder beside this file, or a path, which has a slash. */
export function findService(given) {
  const folder = given.includes('/') ? resolve(given) : join(fileURLToPath(new URL('.', import.meta.url)), given)
  if (!existsSync(join(folder, 'start.js'))) quit(2, `${given} is no service: ${folder} holds no start.js`)
  const name = basename(folder)
  const load = (file) =>
    import(pathToFileURL(join(folder, `${file}.js`))).catch((error) => quit(2, `${name}: ${error.message}`))
  const start = async () =>
    (await load('start'))
      .start()
      .catch((error) => quit(2, `${name}: the real service is not to be had: ${error.message}`))
  return { name, load, start }
}
