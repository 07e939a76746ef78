import { readFileSync } from 'node:fs'
import { scratchFile } from '../server.js'

/** A copy of a contract without the padding of its tables, and with each `[old, new]` replaced. */
export function edited(file, ...edits) {
  let text = readFileSync(file, 'utf8').replace(/ +/g, ' ')
  for (const [old, replacement] of edits) {
    if (!text.includes(old)) throw new Error(`${file} no longer says: ${old}`)
    text = text.replace(old, replacement)
  }
  return scratchFile('md', text)
}
