import { once } from 'node:events'
import { resolve } from 'node:path'

/** An editor saves in several steps, and a tool may write many files at once. */
const QUIET = 80

export interface Watcher {
  /** Also watches these, such as the files that an edited contract now refers to. */
  add(files: readonly string[]): void
  close(): Promise<void>
}

/** Calls `onChange` once the files are quiet again, and never twice at once. */
export async function watchFiles(
  files: readonly string[],
  onChange: (watcher: Watcher) => Promise<void>,
  onError: (error: unknown) => void,
): Promise<Watcher> {
  const local = (paths: readonly string[]): string[] =>
    paths.filter((path) => !/^https?:/.test(path)).map((path) => resolve(path))
  const { watch } = await import('chokidar')
  const watcher = watch(local(files), { ignoreInitial: true })
  let timer: NodeJS.Timeout | undefined
  let running = Promise.resolve()
  watcher.on('error', onError).on('all', () => {
    clearTimeout(timer)
    timer = setTimeout(() => {
      running = running.then(() => onChange(handle)).catch(onError)
    }, QUIET)
  })
  const handle: Watcher = {
    add: (more) => watcher.add(local(more)),
    async close() {
      clearTimeout(timer)
      await watcher.close()
      await running
    },
  }
  await once(watcher, 'ready').catch(() => undefined)
  return handle
}
