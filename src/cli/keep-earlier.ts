import { existsSync, readFileSync, statSync } from 'node:fs'
import { say, writeResult } from './output.js'

/** Backs up an existing file before a draft replaces it, since an earlier draft may hold someone's corrections. */
export function keepEarlier(file: string, text: string): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return
  const earlier = readFileSync(file, 'utf8')
  if (['', text.trim()].includes(earlier.trim())) return
  let number = 1
  while (existsSync(`${file}.${number}.bak`)) number++
  writeResult(earlier, `${file}.${number}.bak`)
  say(`${file} was there already. It is kept as ${file}.${number}.bak.`)
}
