import { readFile, realpath, stat } from 'node:fs/promises'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { remember } from '../base/memo.js'

export const LARGEST_BODY = 256 * 1024 ** 2

/** The files in which Playwright keeps bodies, beside a HAR file. Each is read once, since equal bodies share one. */
export class Attachments {
  readonly #read = new Map<string, Promise<Buffer | undefined>>()

  constructor(private readonly harFile: string) {}

  /** Undefined if the file cannot be read, or if its name or a link leads out of the HAR file's folder. */
  get(name: string): Promise<Buffer | undefined> {
    return remember(this.#read, name, () => this.#load(name).catch(() => undefined))
  }

  async #load(name: string): Promise<Buffer | undefined> {
    const folder = await realpath(dirname(this.harFile))
    const path = await realpath(resolve(folder, name))
    const way = relative(folder, path)
    if (isAbsolute(way) || way.split(sep)[0] === '..') return undefined
    const stats = await stat(path)
    return stats.isFile() && stats.size <= LARGEST_BODY ? readFile(path) : undefined
  }
}
