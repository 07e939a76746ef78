import { existsSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'

/** The path of a file from a folder, with forward slashes, if the file is inside that folder. */
export function pathWithin(folder: string, file: string): string | undefined {
  const path = relative(folder, file)
  return isAbsolute(path) || path.startsWith(`..${sep}`) ? undefined : path.replaceAll(sep, '/')
}

/** The nearest folder that has a `.git`. Git is not asked, since a container in CI often lacks it. */
function rootAbove(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : rootAbove(dirname(folder))
}

/**
 * The path of a file from the root of the current repository, or else of its own. An address, or a file that is in no
 * repository, stays as it is.
 */
export function pathInRepository(file: string): string {
  if (!existsSync(file)) return file
  const real = realpathSync(file)
  const paths = [realpathSync('.'), dirname(real)].map(rootAbove).map((root) => root && pathWithin(root, real))
  return paths.find((path) => path !== undefined) ?? file
}
