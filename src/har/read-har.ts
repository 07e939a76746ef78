import { Failure } from '../base/failure.js'
import { Attachments } from './attachments.js'
import type { Entry, Traffic } from './entry.js'
import { readEntry } from './read-entry.js'
import { HOW_TO_RECORD, savedEntries } from './saved-entries.js'
import { StringPool } from './string-pool.js'

/** Reads the API exchanges of HAR files. It throws a `Failure` for a file that cannot be read or that holds none. */
export async function readHar(files: readonly string[]): Promise<Traffic> {
  const strings = new StringPool()
  const read: Traffic[] = []
  for (const file of files) read.push(await readFile(file, strings))
  const passedOver = new Map<string, number>()
  for (const [reason, count] of read.flatMap((traffic) => [...traffic.passedOver]))
    passedOver.set(reason, (passedOver.get(reason) ?? 0) + count)
  return { entries: read.flatMap(({ entries }) => entries).sort((a, b) => a.began - b.began), passedOver }
}

async function readFile(file: string, strings: StringPool): Promise<Traffic> {
  const attachments = new Attachments(file)
  const entries: Entry[] = []
  const passedOver = new Map<string, number>()
  let number = 0
  for await (const { saved, creator } of savedEntries(file)) {
    const entry = await readEntry(saved, { file, number: ++number, creator, attachments, strings })
    if (typeof entry === 'string') passedOver.set(entry, (passedOver.get(entry) ?? 0) + 1)
    else entries.push(entry)
  }
  if (entries.length > 0) return { entries, passedOver }
  if (number === 0) throw new Failure(`${file} holds no API traffic: it has no entries.`, HOW_TO_RECORD)
  const counts = [...passedOver].map(([reason, count]) => `${reason} (${count})`)
  throw new Failure(
    `${file} holds no API traffic, only ${counts.join(', ')}.`,
    'Record again, and use the application meanwhile, so that it calls its API.',
  )
}
