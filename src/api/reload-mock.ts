import { Failure, messageOf } from '../base/failure.js'
import { loadAny, readAny } from '../document/open.js'
import { isError } from '../load/diagnostics/report.js'
import type { Loaded } from '../load/loaded.js'
import { defineMock } from '../mock/define.js'
import type { Mock } from '../mock/mock.js'
import { importsOf } from '../server/handlers/imports.js'
import { tell } from '../server/log.js'
import type { MockOptions } from '../server/options.js'
import { logOf } from '../server/start.js'
import { type Watcher, watchFiles } from './watch.js'

const explained = (error: unknown): string => `${messageOf(error)}${error instanceof Failure ? `\n${error.hint}` : ''}`

/** Reloads the mock when the contract or a file beside it changes. If that fails, the last good contract stays. */
export function reloadOnChange(first: Loaded, options: MockOptions, mock: Mock, since: number): Promise<Watcher> {
  const { file } = first.jsonServer ?? first.contract
  const beside = [...(options.overlays ?? []), options.callers, options.handlers].filter(
    (each) => typeof each === 'string',
  )
  const reload = async (watcher: Watcher): Promise<void> => {
    try {
      const loaded = await loadAny(file, options)
      watcher.add([...loaded.sources.keys()])
      const definition = await defineMock(loaded, options, mock.definition.passes)
      // An edit of a json-server file is an edit of its records, unless they are kept elsewhere.
      const records = options.data === undefined && (options.db ?? 'memory') === 'memory' && loaded.jsonServer?.records
      await (records ? mock.startAgain(definition, records) : mock.replace(definition))
      tell(logOf(options), 'notice', `Reloaded ${file}. The records are ${records ? 'those of the file' : 'kept'}.`)
    } catch (error) {
      // Read again for the positions, which the console needs and the failure has only as text. Watch the sources too,
      // since the fix may be in a new file.
      const { diagnostics = [], sources = new Map() } = (await readAny(file, options).catch(() => undefined)) ?? {}
      watcher.add([...sources.keys()])
      mock.noteReload({ message: explained(error), diagnostics: diagnostics.filter(isError), sources })
      throw error
    }
  }
  const imports = typeof options.handlers === 'string' ? importsOf(options.handlers) : undefined
  return watchFiles(
    [...first.sources.keys(), ...beside],
    since,
    reload,
    (error) => tell(logOf(options), 'warning', `Not reloaded: the last good contract goes on.\n${explained(error)}`),
    imports,
  )
}
