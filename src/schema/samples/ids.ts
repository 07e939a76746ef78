import type { Random } from '../../base/random.js'

const [DIGITS, LOWER, UPPER] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i
const PREFIX = /^(?:(?:[A-Za-z]+[_:/.-]+)+|[A-Z]{1,4}(?=[\da-f]{6,}$))(?=.)/

/** A fresh id with the example's prefix, punctuation and alphabet, and at least `least` random characters. */
export function idLike(example: string, random: Random, least: number): string {
  if (UUID.test(example)) return example.replace(UUID, random.uuid())
  const prefix = PREFIX.exec(example)?.[0] ?? ''
  const body = example.slice(prefix.length).padEnd(least, example.at(-1))
  const alphabet = alphabetOf(body.replace(/[^\dA-Za-z]/g, ''))
  const draw = (old: string, index: number): string =>
    random.pick(index === 0 && old !== '0' ? alphabet.replace('0', '') : alphabet)
  return prefix + body.replace(/[\dA-Za-z]/g, draw)
}

function alphabetOf(text: string): string {
  const letters = /\d/.test(text) && /^(?:[\da-f]+|[\dA-F]+)$/.test(text) ? 6 : 26
  const kinds = [/\d/.test(text) && DIGITS, /[a-z]/.test(text) && LOWER, /[A-Z]/.test(text) && UPPER]
  return kinds.map((kind) => (kind === DIGITS ? kind : (kind || '').slice(0, letters))).join('')
}
