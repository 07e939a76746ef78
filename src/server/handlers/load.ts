import { Failure, messageOf } from '../../base/failure.js'
import { suggest } from '../../base/nearest.js'
import { showPosition } from '../../base/position.js'
import { readTextFile } from '../../base/text-file.js'
import { handledMovesOf } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { nameOf } from '../../model/endpoints.js'
import { defineHandlers } from './define.js'
import { importsOf } from './imports.js'
import { importAfresh } from './modules.js'
import type { HandlerSet } from './types.js'

const LONGEST_LOAD = 60_000

/** Rejects if loading takes too long. An `await` that never ends would silently hold up the start, or every reload. */
function inTime<T>(loading: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = new Error(`a top-level await has not ended after ${LONGEST_LOAD / 1000} seconds`)
    const timer = setTimeout(reject, LONGEST_LOAD, late)
    loading.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

/** Whether a value is what `defineHandlers` gives. */
export const isHandlerSet = (value: unknown): value is HandlerSet =>
  (value as Partial<HandlerSet> | null | undefined)?.handlers instanceof Map

/** Loads a TypeScript or JavaScript file afresh, with no build step. */
export async function loadHandlers(file: string): Promise<HandlerSet> {
  readTextFile(file)
  let exported: unknown
  try {
    // With `ninefold` provided, the file needs no copy of the package beside it.
    const loading = importAfresh(file, { ninefold: { defineHandlers } }, importsOf(file))
    exported = ((await inTime(loading)) as { default?: unknown } | undefined)?.default
  } catch (error) {
    throw new Failure(
      `Cannot load ${file}: ${messageOf(error).split('\nRequire stack')[0]}`,
      'Mend the file, or install what it imports.',
      { cause: error },
    )
  }
  if (isHandlerSet(exported)) return exported
  throw new Failure(
    `${file} does not export handlers.`,
    "Its default export must be `defineHandlers({ … })`, imported from 'ninefold'.",
  )
}

/** The endpoints and moves whose handler is not there, as a Failure. */
export function missingHandlers(contract: Contract, set: HandlerSet | undefined): Failure | undefined {
  const missing = [
    ...contract.endpoints.map((endpoint) => ({ handler: endpoint.handler, at: endpoint.at, of: nameOf(endpoint) })),
    ...handledMovesOf(contract).map(({ handler, row, resource }) => ({
      handler,
      at: row.at,
      of: `${row.move} ${resource}`,
    })),
  ].filter(({ handler }) => handler !== undefined && typeof set?.handlers.get(handler) !== 'function')
  const [first] = missing
  if (!first) return undefined
  const lines = missing.map(({ at, handler, of }) => `  ${showPosition(at)}: ${handler}, for ${of}`)
  const hint = set
    ? `Add them to the handlers file. ${suggest(first.handler ?? '', set.handlers.keys())}`
    : 'Name the file that has them with --handlers.'
  return new Failure(`The contract names handlers that are not there:\n${lines.join('\n')}`, hint)
}
