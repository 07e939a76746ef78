import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Failure } from '../base/failure.js'
import type { Position } from '../base/position.js'
import { loadAny } from '../document/open.js'
import { isOpenApi } from '../load/load.js'
import type { Loaded, LoadOptions } from '../load/loaded.js'
import { readSource } from '../load/read-source.js'
import { pathInRepository } from './repository.js'
import { Revision } from './revision.js'

/** One of the two contracts. */
interface Side {
  readonly loaded: Loaded
  /** Converts a position in this contract to one whose file is named as the user named it. */
  placed(at: Position): Position
  /** Converts a position in this contract to one whose file is a path from the root of the repository. */
  placedFromRoot(at: Position): Position
}

/** Where a side's files are: in the work tree, or copied from a revision. */
interface Source {
  readonly file: string
  readonly revision?: Revision
}

/** Loads the two contracts. Each name is a file or `git-ref:path`. Overlays apply to whichever side is OpenAPI. */
export async function loadSides(names: readonly [string, string], options: LoadOptions): Promise<[Side, Side]> {
  const folders: string[] = []
  try {
    const [old, fresh] = [sourceOf(names[0], folders), sourceOf(names[1], folders)]
    const takes = options.overlays?.length ? [await takesOverlays(old), await takesOverlays(fresh)] : []
    // Where neither side can take the overlays, loading says so.
    const optionsFor = (side: number): LoadOptions =>
      takes[side] || !takes.includes(true) ? options : { ...options, overlays: [] }
    return [await loadSide(old, optionsFor(0)), await loadSide(fresh, optionsFor(1))]
  } finally {
    for (const folder of folders) rmSync(folder, { recursive: true, force: true })
  }
}

function sourceOf(name: string, folders: string[]): Source {
  // Neither a drive letter nor an address is a revision.
  const [, ref, path] = /^(?![a-z]:[\\/]|\w+:\/\/)([^:]+):(.+)$/i.exec(name) ?? []
  if (ref === undefined || path === undefined || existsSync(name)) return { file: name }
  const folder = mkdtempSync(join(tmpdir(), 'ninefold-'))
  folders.push(folder)
  const revision = new Revision(ref, folder)
  return { file: revision.file(path), revision }
}

const takesOverlays = ({ file, revision }: Source): Promise<boolean> =>
  asNamed(revision, async () => isOpenApi((await readSource(file)).text, file))

/** Loads one contract. An overlay is taken from the revision too, if it is there, so that a change to it is found. */
async function loadSide({ file, revision }: Source, options: LoadOptions): Promise<Side> {
  const overlays = options.overlays?.map((overlay) => revision?.counterpart(overlay) ?? overlay)
  const loaded = await asNamed(revision, () => loadAny(file, { ...options, overlays }))
  const moved = ({ line, column }: Position, to: string): Position => ({ file: to, line, column })
  return {
    loaded,
    placed: (at) => (revision ? moved(at, revision.named(at.file)) : at),
    placedFromRoot: (at) => moved(at, revision?.pathOf(at.file) ?? pathInRepository(at.file)),
  }
}

/** Runs `load`, and rewrites a failure to name a revision's files as the user does, not their copies. */
async function asNamed<T>(revision: Revision | undefined, load: () => Promise<T>): Promise<T> {
  try {
    return await load()
  } catch (error) {
    if (!revision || !(error instanceof Failure)) throw error
    const hint = error.hint.includes('ninefold check')
      ? 'Compare with a revision in which the contract has no errors.'
      : error.hint
    throw new Failure(revision.named(error.message), revision.named(hint), { cause: error })
  }
}
