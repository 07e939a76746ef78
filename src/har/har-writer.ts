import {
  chmodSync,
  closeSync,
  existsSync,
  fchmodSync,
  ftruncateSync,
  lstatSync,
  openSync,
  readSync,
  renameSync,
  writeSync,
} from 'node:fs'
import { Failure, messageOf } from '../base/failure.js'
import type { JsonObject } from '../base/json.js'

const OWNER_ONLY = 0o600

/** How much of each end of an earlier file is read to see what it is. */
const GLIMPSE = 256

const HAR_START = /^\ufeff?\s*\{\s*"log"\s*:/

/** What follows the last entry. It says how many aliases are taken, so that a later recording can go on counting. */
const endingOf = (aliases: number): Buffer => Buffer.from(`\n],"_aliases":${aliases}}}\n`)
const ENDING = /"_aliases":(\d{1,15})\}\}\n$/

/** A HAR file that is whole JSON after each entry. An entry is written over the ending, with a new ending after it. */
export class HarWriter {
  /** How many entries it has. */
  count = 0
  /** The name that the file which was there before has now, if there was one. */
  readonly earlier: string | undefined
  /** How many aliases the earlier recording took. */
  readonly earlierAliases: number
  readonly #descriptor: number
  #ending: Buffer
  #endingAt: number

  constructor(
    readonly file: string,
    version: string,
  ) {
    try {
      const earlier = keepEarlier(file)
      this.earlier = earlier?.name
      this.earlierAliases = earlier?.aliases ?? 0
      this.#descriptor = openSync(file, 'w', OWNER_ONLY)
      fchmodSync(this.#descriptor, OWNER_ONLY)
      const creator = JSON.stringify({ name: 'ninefold', version })
      const start = Buffer.from(`{"log":{"version":"1.2","creator":${creator},"entries":[`)
      this.#ending = endingOf(this.earlierAliases)
      this.#endingAt = start.length
      this.#write(Buffer.concat([start, this.#ending]), 0)
    } catch (error) {
      if (error instanceof Failure) throw error
      throw new Failure(
        `Cannot write ${file}: ${messageOf(error)}`,
        'Name a file in a folder that exists and that you may write to.',
      )
    }
  }

  /** Adds an entry. If the disk is full, the file is put back as it was and the error is thrown. */
  add(entry: JsonObject, aliases: number): void {
    const line = Buffer.from(`${this.count > 0 ? ',' : ''}\n${JSON.stringify(entry)}`)
    const ending = endingOf(aliases)
    try {
      this.#write(Buffer.concat([line, ending]), this.#endingAt)
    } catch (error) {
      ftruncateSync(this.#descriptor, this.#endingAt + this.#ending.length)
      this.#write(this.#ending, this.#endingAt)
      throw error
    }
    this.#ending = ending
    this.#endingAt += line.length
    this.count++
  }

  close(): void {
    closeSync(this.#descriptor)
  }

  #write(bytes: Buffer, position: number): void {
    for (let done = 0; done < bytes.length; )
      done += writeSync(this.#descriptor, bytes, done, bytes.length - done, position + done)
  }
}

/**
 * Renames the HAR file that is there already, and refuses any other file. Adding to it would give a caller a second
 * alias, since nothing on disk tells which secret an alias stood for.
 */
function keepEarlier(file: string): { name: string; aliases: number } | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false })
  if (stats && !stats.isFile()) {
    const kind = stats.isDirectory() ? 'a folder' : stats.isSymbolicLink() ? 'a link' : 'not an ordinary file'
    throw new Failure(`${file} is ${kind}.`, 'Name a new file to record into, such as traffic.har.')
  }
  if (!stats || stats.size === 0) return undefined
  if (!HAR_START.test(glimpseAt(file, 0)))
    throw new Failure(`${file} is there already, and is not a HAR file.`, 'Name another file, or remove that one.')
  const aliases = Number(ENDING.exec(glimpseAt(file, Math.max(0, stats.size - GLIMPSE)))?.[1] ?? 0)
  let number = 1
  while (existsSync(`${file}.${number}.bak`)) number++
  const name = `${file}.${number}.bak`
  chmodSync(file, OWNER_ONLY)
  renameSync(file, name)
  return { name, aliases }
}

function glimpseAt(file: string, position: number): string {
  const [descriptor, bytes] = [openSync(file, 'r'), Buffer.alloc(GLIMPSE)]
  try {
    return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, GLIMPSE, position))
  } finally {
    closeSync(descriptor)
  }
}
