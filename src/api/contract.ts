import { loadAny as load } from '../document/open.js'
import type { ContractOptions, Note as DocumentNote, Loaded } from '../load/loaded.js'
import { showDoes } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'
import { PARTS, type PartName, type PartState } from '../model/parts.js'

interface Note {
  readonly message: string
  /** What to do next. */
  readonly hint?: string
  readonly file?: string
  readonly line?: number
  readonly column?: number
}

/** What `ninefold check --json` says of a contract. */
export interface ContractSummary {
  /** The state of each of the nine parts. */
  readonly parts: readonly {
    readonly number: number
    readonly name: PartName
    readonly state: PartState
    readonly open: readonly Note[]
  }[]
  /** The endpoints. `does` is null where the behaviour is open. */
  readonly operations: readonly { readonly method: string; readonly path: string; readonly does: string | null }[]
  readonly diagnostics: readonly (Note & { readonly severity: 'error' | 'warning'; readonly code: string })[]
  /** Only for an ordinary document: what was read, guessed, withheld or not understood. */
  readonly notes?: readonly DocumentNote[]
}

/** A contract's file, or what `loadContract` gave for it. */
export type ContractSource = string | ContractSummary

const behind = new WeakMap<ContractSummary, Loaded>()

/**
 * Reads a contract, checks it as `check` does, and rejects if it has errors. The result can stand for the file in
 * `serve`, `mock` and `verify`, so that a large contract is read once for many tests.
 */
export async function loadContract(
  file: string,
  { overlays, fetchRefs }: ContractOptions = {},
): Promise<ContractSummary> {
  const loaded = await load(file, { overlays, fetchRefs, thorough: true })
  const summary = summaryOf(loaded)
  behind.set(summary, loaded)
  return summary
}

export async function loadedFrom(source: ContractSource, { overlays, fetchRefs }: ContractOptions): Promise<Loaded> {
  if (typeof source === 'string') return load(source, { overlays, fetchRefs })
  const loaded = behind.get(source)
  if (!loaded)
    throw new TypeError('The contract must be the name of a file, or the very object that loadContract gave.')
  if (overlays?.length) throw new TypeError('This contract is loaded already. Give the overlays to loadContract.')
  return loaded
}

export function summaryOf({ contract, diagnostics, document }: Loaded): ContractSummary {
  return {
    parts: PARTS.map(({ number, name }) => {
      const { state, open } = contract.parts[name]
      return {
        number,
        name,
        state,
        open: open.map(({ message, hint, at }) => ({
          message,
          hint,
          file: at?.file,
          line: at?.line,
          column: at?.column,
        })),
      }
    }),
    operations: contract.endpoints.map(({ method, path, does }) => ({
      method,
      path,
      does: isOpen(does) ? null : showDoes(does),
    })),
    diagnostics: diagnostics.map(({ at: { file, line, column }, ...diagnostic }) => ({
      ...diagnostic,
      file,
      line,
      column,
    })),
    notes: document?.notes,
  }
}
