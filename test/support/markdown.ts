import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { loadMarkdown } from '../../src/load/markdown/load-markdown.js'
import { inProject } from './command.js'

export const ORDERS = readFileSync(inProject('examples/orders/contract.md'), 'utf8')
export const ROOMS = readFileSync(inProject('examples/rooms/contract.md'), 'utf8')

export const load = (text) => loadMarkdown(text, 'contract.md')

/** The text with its padding closed up, and then each `[from, to]` applied once. */
export function edited(text, ...edits) {
  return edits.reduce(
    (before, [from, to]) => {
      const after = before.replace(from, typeof from === 'string' ? () => to : to)
      expect(after, `the contract has no ${from}`).not.toBe(before)
      return after
    },
    text.replace(/ {2,}/g, ' '),
  )
}

/** Each diagnostic as its code and the text that it underlines. */
export function findings(text) {
  const { diagnostics, sources } = load(text)
  const lines = sources.get('contract.md').split('\n')
  return diagnostics.map(
    ({ code, at }) => `${code}: ${lines[at.line - 1].slice(at.column - 1, at.column - 1 + (at.length ?? 1))}`,
  )
}

/** Part of a contract as plain data, without positions. */
export const plain = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, inner) => {
      if (key === 'at' || key === 'places') return undefined
      if (key === 'ref') return inner.name
      if (key === 'prose') return inner.replace(/\s+/g, ' ')
      if (typeof inner === 'bigint') return `${inner}n`
      return inner instanceof Map ? Object.fromEntries(inner) : inner instanceof Set ? [...inner] : inner
    }),
  )

/** What a contract means. It must load without a diagnostic. */
export function meaning(text) {
  const { contract, diagnostics } = load(text)
  expect(diagnostics).toEqual([])
  return plain(contract)
}
