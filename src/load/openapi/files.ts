import { isAbsolute, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { Failure, messageOf } from '../../base/failure.js'
import { remember } from '../../base/memo.js'
import { readBytes, readTextFile } from '../../base/text-file.js'
import type { Node } from '../yaml/node.js'
import { nodeOf, type Parsed, parseLeniently } from '../yaml/read-yaml.js'
import type { Source } from '../yaml/source.js'
import { fetchText } from './fetch-text.js'

const PROSE = /\.(?:md|markdown|txt)$/i
const MOST_FETCHED = 5000
const FETCHED_AT_ONCE = 8

/** The fragment that asks `open` for a file's bytes, as text with one character for each, instead of its parsed content. */
export const AS_BYTES = '#bytes'

/** The failure for a remote file that has not been fetched. */
export class NotFetched extends Failure {}

/** The files of one contract, by address. Each is read and parsed once. */
export class Files {
  /** The text of each, by the name that positions use. */
  readonly texts = new Map<string, string>()
  readonly parsed: Parsed[] = []
  readonly entry: Node
  readonly #opened = new Map<string, Node | Failure>()
  readonly #addresses = new Map<Source, URL>()
  readonly #wanted = new Set<string>()
  #fetched = 0

  /** `address` is where the main file was fetched from, if it is not on disk. */
  constructor(text: string, file: string, address: URL = pathToFileURL(file)) {
    this.entry = this.#parse(text, file, address)
    this.#opened.set(address.href, this.entry)
  }

  /** The address that a source was read from. An overlay has none, so what it adds counts as part of the main file. */
  addressOf(source: Source): URL {
    return this.#addresses.get(source) ?? (this.#addresses.get(this.entry.source) as URL)
  }

  /** Opens a file. A remote one that has not been fetched gives `NotFetched`, and is queued for `fetchWanted`. */
  open(address: URL): Node | Failure {
    if (/^https?:$/.test(address.protocol) && !this.#opened.has(address.href)) {
      this.#wanted.add(address.href)
      return new NotFetched('It is remote, and was not fetched.', 'Add --fetch-refs, or refer to a copy on disk.')
    }
    return remember(this.#opened, address.href, () => {
      try {
        const path = fileURLToPath(address)
        const file = isAbsolute(this.entry.source.file) ? path : relative('.', path)
        if (address.hash === AS_BYTES) return this.#keep(readBytes(file), file)
        return this.#parse(readTextFile(file), file, address)
      } catch (error) {
        return asFailure(error)
      }
    })
  }

  /** Fetches the remote files that have been asked for, or only those at `origin`. False if there were none. */
  async fetchWanted(origin?: string): Promise<boolean> {
    const wanted = [...this.#wanted].filter((href) => origin === undefined || new URL(href).origin === origin)
    const queue = wanted.values()
    this.#wanted.clear()
    const work = async (): Promise<void> => {
      for (const href of queue) this.#opened.set(href, await this.#fetch(href).catch(asFailure))
    }
    await Promise.all(Array.from({ length: FETCHED_AT_ONCE }, work))
    return wanted.length > 0
  }

  async #fetch(href: string): Promise<Node> {
    if (++this.#fetched > MOST_FETCHED) {
      throw new Failure(`At most ${MOST_FETCHED} files are fetched.`, 'Refer to copies on disk.')
    }
    const { text, address } = await fetchText(href)
    return href.endsWith(AS_BYTES) ? this.#keep(Buffer.from(text), href) : this.#parse(text, href, address)
  }

  #keep(bytes: Buffer, file: string): Node {
    if (!this.texts.has(file)) this.texts.set(file, bytes.toString())
    return nodeOf(bytes.toString('latin1'), file)
  }

  #parse(text: string, file: string, address: URL): Node {
    this.texts.set(file, text)
    if (this.#opened.size > 0 && PROSE.test(address.pathname)) return nodeOf(text, file)
    const parsed = parseLeniently(text, file)
    this.parsed.push(parsed)
    this.#addresses.set(parsed.root.source, address)
    return parsed.root
  }
}

const asFailure = (error: unknown): Failure =>
  error instanceof Failure ? error : new Failure(`${messageOf(error)}.`, 'Name a file, or an http or https address.')
