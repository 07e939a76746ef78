import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { loadMarkdown } from '../../src/load/markdown/load-markdown.js'
import { inProject } from './command.js'

/** An example's text without the padding of its tables, so that a test can name a row as `| a | b |`. */
export const exampleText = (name) =>
  readFileSync(inProject(`examples/${name}/contract.md`), 'utf8').replace(/(?<=\S) {2,}/g, ' ')

/** `text` after each `[from, to]`, each of which must change it. */
export function edited(text, ...edits) {
  return edits.reduce((before, [from, to]) => {
    const after = before.replace(from, to)
    expect(after, `nothing matches ${from}`).not.toBe(before)
    return after
  }, text)
}

export const errorsIn = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ message, at }) => `${at.line}: ${message}`)

/** The contract in a Markdown text that has no errors. */
export function contractIn(text, file = 'contract.md') {
  const loaded = loadMarkdown(text, file)
  expect(errorsIn(loaded)).toEqual([])
  return loaded.contract
}
