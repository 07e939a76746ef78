import { remember } from '../../base/memo.js'

/** The shortest text that is looked for. A shorter one would match inside ordinary words. */
const SHORTEST = 6

/** From this length a text is replaced even inside a longer word, since it cannot be there by chance. */
export const UNMISTAKABLE = 16

/** Takes one more character into a hash of the last `SHORTEST`. Five bits each fill the 30, so older ones fall off. */
const roll = (hash: number, code: number): number => ((hash << 5) ^ code) & 0x3fffffff

const isWordCharacter = (character: string | undefined): boolean =>
  character !== undefined && /[a-z\d]/i.test(character)

/** Replaces any of a growing set of texts, in time that does not grow with their number. */
export class Replacements {
  readonly #replacements = new Map<string, string>()
  /** The lengths of the texts, longest first, by the hash of their start. */
  readonly #lengths = new Map<number, number[]>()

  get size(): number {
    return this.#replacements.size
  }

  add(text: string, replacement: string): void {
    if (text.length < SHORTEST || this.#replacements.has(text)) return
    this.#replacements.set(text, replacement)
    let hash = 0
    for (let index = 0; index < SHORTEST; index++) hash = roll(hash, text.charCodeAt(index))
    const lengths = remember(this.#lengths, hash, () => [])
    if (lengths.includes(text.length)) return
    lengths.push(text.length)
    lengths.sort((a, b) => b - a)
  }

  applyTo(text: string): string {
    if (this.size === 0) return text
    let [result, done, hash] = ['', 0, 0]
    for (let index = 0; index < text.length; index++) {
      hash = roll(hash, text.charCodeAt(index))
      const start = index + 1 - SHORTEST
      const lengths = start >= done ? this.#lengths.get(hash) : undefined
      const length = lengths?.find((candidate) => this.#isAt(text, start, start + candidate))
      if (length === undefined) continue
      result += text.slice(done, start) + this.#replacements.get(text.slice(start, start + length))
      done = start + length
    }
    return result + text.slice(done)
  }

  #isAt(text: string, start: number, end: number): boolean {
    if (end > text.length || !this.#replacements.has(text.slice(start, end))) return false
    const followsEscape = text[start - 3] === '%'
    return (
      end - start >= UNMISTAKABLE ||
      !((isWordCharacter(text[start - 1]) && !followsEscape) || isWordCharacter(text[end]))
    )
  }
}
