import type { Token } from 'stream-json/core/parser.js'
import { objectOf, textOf } from './saved.js'

/** The members that are not built. Nothing reads them, and some may be most of a file. */
const UNUSED = new Set(['pages', 'timings', 'queryString', '_initiator', '_webSocketMessages', '__proto__'])

/** How many pieces of a body are gathered before they are moved off the heap. */
const MOST_PIECES = 4096

interface Frame {
  /** Undefined within a member that is not built. */
  readonly container: unknown[] | Record<string, unknown> | undefined
  key: string
}

/**
 * Builds the entries of a HAR file from JSON tokens, and keeps nothing of those that were taken. A member named `text`
 * becomes a Buffer. The library's own assembler would make it a string, which can take many times its size in heap.
 */
export class LogBuilder {
  /** Whether the JSON value has ended. */
  isWhole = false
  /** Whether the list `log.entries` has begun. */
  hasEntries = false
  /** The name of the tool that saved the file, if that has been read. */
  creator = ''
  /** The entries that have ended and are still to be taken. */
  readonly finished: unknown[] = []
  readonly #frames: Frame[] = []
  #pieces: string[] = []
  #bytes: Buffer[] = []
  #keeps: 'nothing' | 'string' | 'bytes' = 'nothing'

  take(token: Token): void {
    const top = this.#frames.at(-1)
    switch (token.name) {
      case 'keyValue':
        if (top) top.key = token.value
        break
      case 'startString':
        this.#keeps = !this.#builds() ? 'nothing' : top?.key === 'text' ? 'bytes' : 'string'
        break
      case 'stringChunk':
        if (this.#keeps !== 'nothing') this.#pieces.push(token.value)
        if (this.#keeps === 'bytes' && this.#pieces.length >= MOST_PIECES) this.#bytes.push(Buffer.from(this.#text()))
        break
      case 'endString':
        this.#add(this.#keeps === 'bytes' ? this.#body() : this.#text())
        break
      case 'startObject':
        this.#frames.push({ container: this.#builds() ? {} : undefined, key: '' })
        break
      case 'startArray':
        this.hasEntries ||= this.#isIn('entries', 2)
        this.#frames.push({ container: this.#builds() ? [] : undefined, key: '' })
        break
      case 'endObject':
      case 'endArray':
        this.#add(this.#frames.pop()?.container)
        break
      case 'numberValue':
        this.#add(Number(token.value))
        break
      case 'trueValue':
      case 'falseValue':
      case 'nullValue':
        this.#add(token.value)
    }
  }

  #text(): string {
    const text = this.#pieces.join('')
    this.#pieces = []
    return text
  }

  #body(): Buffer {
    const last = Buffer.from(this.#text())
    return this.#bytes.length === 0 ? last : Buffer.concat([...this.#bytes.splice(0), last])
  }

  #isIn(member: string, depth: number): boolean {
    const frames = this.#frames
    return frames.length === depth && frames[0]?.key === 'log' && frames[1]?.key === member
  }

  #add(value: unknown): void {
    const top = this.#frames.at(-1)
    if (!top) this.isWhole = true
    else if (this.#isIn('creator', 2)) this.creator = textOf(objectOf(value).name)
    else if (this.hasEntries && this.#isIn('entries', 3)) this.finished.push(value)
    else if (!top.container || !this.#builds()) return
    else if (Array.isArray(top.container)) top.container.push(value)
    else top.container[top.key] = value
  }

  /** Whether the value that comes next is built. None outside `log` is, so a large file of other JSON is not held. */
  #builds(): boolean {
    const top = this.#frames.at(-1)
    return !top || (top.container !== undefined && !UNUSED.has(top.key) && this.#frames[0]?.key === 'log')
  }
}
