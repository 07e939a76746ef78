import { extname } from 'node:path'
import { Failure } from '../base/failure.js'
import { counted } from '../base/quantity.js'
import { isError } from './diagnostics/report.js'
import { showDiagnostics } from './diagnostics/show.js'
import type { Loaded, LoadOptions } from './loaded.js'
import { readSource } from './read-source.js'

const MOST_ERRORS_SHOWN = 20

/** Reads a contract, whatever is wrong in it. Throws a `Failure` only for a file that is missing or unusable. */
export async function readContract(file: string, options: LoadOptions = {}): Promise<Loaded> {
  const { text, address } = await readSource(file)
  if (isOpenApi(text, file)) {
    const { loadOpenApi } = await import('./openapi/load-openapi.js')
    return loadOpenApi(text, file, options, address)
  }
  if (options.overlays?.length) {
    throw new Failure(
      `An overlay cannot be applied to ${file}, which is Markdown.`,
      'Edit the contract itself, or write it as OpenAPI first, with "ninefold export".',
    )
  }
  const { loadMarkdown } = await import('./markdown/load-markdown.js')
  return loadMarkdown(text, file)
}

export function isOpenApi(text: string, file: string): boolean {
  const ending = extname(file).toLowerCase()
  if (['.md', '.markdown'].includes(ending)) return false
  return (
    ['.json', '.yaml', '.yml'].includes(ending) || /^\s*\{/.test(text) || /^["']?(?:openapi|swagger)["']?:/m.test(text)
  )
}

/** Reads a contract that can be run. Throws a `Failure` that lists the errors, if there are any. */
export const loadContract = async (file: string, options?: LoadOptions): Promise<Loaded> =>
  withoutErrors(await readContract(file, options))

export function withoutErrors(loaded: Loaded): Loaded {
  const { file } = loaded.contract
  const errors = loaded.diagnostics.filter(isError)
  if (errors.length === 0) return loaded
  const shown = showDiagnostics(errors.slice(0, MOST_ERRORS_SHOWN), loaded.sources)
  throw new Failure(
    `${file} has ${counted(errors.length, 'error')}.\n\n${shown}\n`,
    `Correct the contract. "ninefold check ${file}" lists all that is wrong or open.`,
  )
}
