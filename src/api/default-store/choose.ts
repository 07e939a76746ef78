import { hash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { join, parse, relative, sep } from 'node:path'
import type { Loaded } from '../../load/loaded.js'
import { isRemote } from '../../load/read-source.js'
import { type Log, tell } from '../../server/log.js'
import { FOLDER, isSameFile, type Place, placesFor, writeLabel } from './places.js'

export interface ChosenStore {
  readonly db: string
  /** Labels the store as this contract's. Call it once the store has accepted the contract. */
  readonly confirm?: () => void
}

/** Chooses the store when none is given: `.ninefold/<name>.db`, unless another contract of that name has it. */
export async function defaultStore(loaded: Loaded, log: Log): Promise<ChosenStore> {
  const { file, title } = loaded.contract
  // A contract at a URL cannot be moved or looked for, so the URL alone names its store.
  if (isRemote(file)) return { db: join(FOLDER, `url-${hash('sha256', file).slice(0, 8)}.db`) }
  const label = { file: relative('.', file).replaceAll(sep, '/'), title }
  const { name } = parse(file)
  const places = placesFor(name)
  const [usual] = places as [Place]
  const orphans = places.filter(isOrphan)
  const own =
    places.find((place) => place.label && isSameFile(place.label.file, file)) ??
    (orphans.length > 0 ? await (await import('./recognise.js')).recognise(loaded, orphans, places) : undefined)
  if (own) return { db: own.db, confirm: () => writeLabel(own.db, label, 'w') }

  // The label comes first, so that of two contracts that start together only one gets the name.
  const isFree = !existsSync(usual.db) && !(usual.label && existsSync(usual.label.file))
  if (isFree && writeLabel(usual.db, label, usual.label ? 'w' : 'wx')) return { db: usual.db }
  const db = unusedName(`${name}-${hash('sha256', label.file).slice(0, 8)}`)
  tell(
    log,
    'notice',
    `${usual.db} is the store of ${usual.label?.file ?? 'another contract'}, so ${label.file} gets ${db}. If the two are one service, name its store with --db.`,
  )
  writeLabel(db, label, 'w')
  return { db }
}

/** Whether a non-empty store has no label, or a label that names a file that is gone. */
const isOrphan = ({ db, label }: Place): boolean =>
  existsSync(db) && statSync(db).size > 0 && !(label && existsSync(label.file))

/** Finds a store path not yet in use. A contract that has moved keeps the store that was named after its old path. */
function unusedName(stem: string): string {
  const db = join(FOLDER, `${stem}.db`)
  return existsSync(db) ? unusedName(stem.replace(/\w{8}$/, hash('sha256', stem).slice(0, 8))) : db
}
