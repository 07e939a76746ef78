import type { Description } from './describe.js'
import type { Files } from './files.js'
import type { Flaws } from './flaws.js'

/** Reads all that is otherwise read only when it is needed, so that every flaw in it comes to light. */
export function lint(files: Files, { answered, sent, definitions }: Description, flaws: Flaws): void {
  for (const { root, mayRepeatKeys } of files.parsed) {
    for (const { key, at } of mayRepeatKeys ? root.source.repeatedKeys() : []) {
      flaws.add('repeated-key', at, `The key "${key}" is written twice. This one counts.`, 'Keep one of them.')
    }
  }
  for (const { declared } of [...answered, ...sent]) {
    void declared.parameters
    for (const content of [declared.body, ...declared.responses].flatMap((one) => one?.content ?? []))
      void content.schema
  }
  for (const name of definitions.names) void definitions.named(name)?.schema
}
