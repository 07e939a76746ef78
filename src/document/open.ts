import { Failure } from '../base/failure.js'
import { isError } from '../load/diagnostics/report.js'
import { readContract, withoutErrors } from '../load/load.js'
import type { Loaded, LoadOptions } from '../load/loaded.js'
import { Unversioned } from '../load/openapi/version.js'
import { isOpen } from '../model/open.js'

/** The most errors that count as typos in an exact contract with no endpoints yet, if the language knows its tables. */
const MOST_SLIPS = 2

/**
 * Reads any file that a command takes: OpenAPI, a json-server file, the exact language, or an ordinary document. A file
 * is an ordinary document only if nothing in it is peculiar to the exact language, so a slip in a contract stays an error.
 */
export async function readAny(file: string, options?: LoadOptions): Promise<Loaded> {
  const exact = await readExact(file, options)
  if (exact.openapi) return exact
  const { contract, diagnostics, sources } = exact
  const source = sources.get(file) ?? ''
  if (!/\S/.test(source) || contract.endpoints.some(({ does }) => !isOpen(does))) return exact
  if ((await import('./is-exact.js')).hasExactMarks(source, file)) return exact
  // The exact language's other errors would only mislead, in what may be an ordinary document.
  const conflicts = diagnostics.filter(({ code }) => code === 'merge-conflict')
  if (conflicts.length > 0) return { ...exact, diagnostics: conflicts }
  const loaded = (await import('./load-document.js')).loadDocument(source, file)
  const errors = diagnostics.filter(isError)
  const parts = Object.values(contract.parts).filter(({ at }) => at).length
  const hasRows = Object.values(contract.parts).some(({ state }) => state === 'stated') && contract.shapes.size > 0
  const isContract = errors.length === 0 ? parts > 0 : hasRows && errors.length <= MOST_SLIPS
  if (loaded && (loaded.contract.endpoints.length > 0 || !isContract)) return loaded
  if (isContract || parts > 2) return exact
  throw new Failure(
    `${file} describes no API: it names no endpoint, such as "GET /orders", and none of the nine parts.`,
    'Name the document that does, or run "ninefold init" for a contract to fill in.',
  )
}

/** Reads a contract. JSON is tried as a json-server file only once it proves not to be OpenAPI, which so starts no later. */
async function readExact(file: string, options: LoadOptions | undefined): Promise<Loaded> {
  try {
    return await readContract(file, options)
  } catch (error) {
    if (!(error instanceof Unversioned)) throw error
    const loaded = await (await import('../json-server/load-json-server.js')).loadJsonServer(file, options)
    if (!loaded) throw error
    return loaded
  }
}

/** Reads a file as `readAny` does, in order to run it. Throws a `Failure` that lists the errors, if there are any. */
export const loadAny = async (file: string, options?: LoadOptions): Promise<Loaded> =>
  withoutErrors(await readAny(file, options))
