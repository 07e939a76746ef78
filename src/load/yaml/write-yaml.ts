import { DEFAULT_SCHEMA, type DumpOptions, dump, Type } from 'js-yaml'
import type { Json } from '../../base/json.js'

const integer = new Type('tag:yaml.org,2002:int', {
  kind: 'scalar',
  // Text that any version of YAML would read as an integer gets quotes.
  resolve: (text: string) => /^[-+]?(?:\d[\d_]*|0[box][\da-fA-F_]+)$/.test(text),
  predicate: (value: unknown) => typeof value === 'bigint' || Number.isInteger(value),
  represent: (value: unknown) => String(value),
})

const SCHEMA = DEFAULT_SCHEMA.extend({ implicit: [integer] })

/** YAML with exact integers, no aliases and no folded lines. From `flowLevel` down, a value stands on one line. */
export const writeYaml = (value: Json, options: Pick<DumpOptions, 'flowLevel'> = {}): string =>
  dump(value, { schema: SCHEMA, noRefs: true, lineWidth: -1, ...options })
