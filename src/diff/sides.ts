import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Failure } from '../base/failure.js'
import type { Position } from '../base/position.js'
import { type LoadOptions, loadContract } from '../load/load.js'
import type { Contract } from '../model/contract.js'
import { Revision } from './revision.js'

/** One of the two contracts. */
interface Side {
  readonly contract: Contract
  /** A position in it, in a file named as the user named it. */
  placed(at: Position): Position
}

const isMarkdown = (name: string): boolean => /\.(md|markdown|txt)$/i.test(name)

/** Each name is a file or `git-ref:path`. Overlays apply to whichever side is OpenAPI. */
export async function loadSides(names: readonly [string, string], options: LoadOptions): Promise<[Side, Side]> {
  const load = (name: string): Promise<Side> =>
    loadSide(name, isMarkdown(name) && !names.every(isMarkdown) ? { ...options, overlays: [] } : options)
  return [await load(names[0]), await load(names[1])]
}

async function loadSide(name: string, options: LoadOptions): Promise<Side> {
  // Neither a drive letter nor an address is a revision.
  const [, ref, path] = /^(?![a-z]:[\\/]|\w+:\/\/)([^:]+):(.+)$/i.exec(name) ?? []
  if (ref === undefined || path === undefined || existsSync(name)) {
    return { contract: (await loadContract(name, options)).contract, placed: (at) => at }
  }
  const folder = mkdtempSync(join(tmpdir(), 'ninefold-'))
  try {
    return await loadFromRevision(new Revision(ref, folder), path, options)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** An overlay is taken from the revision too, where it has one, so that a change to the overlay is found. */
async function loadFromRevision(revision: Revision, path: string, options: LoadOptions): Promise<Side> {
  const overlays = options.overlays?.map((file) => revision.counterpart(file) ?? file)
  try {
    const { contract } = await loadContract(revision.file(path), { ...options, overlays })
    return { contract, placed: ({ file, line, column }) => ({ file: revision.named(file), line, column }) }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    const hint = error.hint.includes('ninefold check')
      ? 'Compare with a revision in which the contract has no errors.'
      : error.hint
    throw new Failure(revision.named(error.message), revision.named(hint), { cause: error })
  }
}
