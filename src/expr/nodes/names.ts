import { parseJson } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import { nearest, suggest } from '../../base/nearest.js'
import { TYPE_NAMES } from '../functions/functions.js'
import { RawJson } from '../program.js'
import type { NodeOf } from '../syntax.js'
import { STRING, TIME, typeOf } from '../types.js'
import type { Value } from '../values/value.js'
import { type Compiled, type Compiler, constant } from './compiler.js'

const parsed = memo(({ text }: RawJson) => parseJson(text))

export function name(node: NodeOf<'name'>, compiler: Compiler): Compiled {
  const { name } = node
  const depth = compiler.variables.findLastIndex((variable) => variable.name === name)
  const variable = compiler.variables[depth]
  if (variable) return { type: variable.type, run: (frame) => frame.variables[depth] as Value }
  const schema = compiler.scope.names.get(name)
  if (schema) {
    const source = remember(compiler.findings.names, name, () => ({ schema, fields: new Set<string>() }))
    return {
      type: { ...typeOf(compiler.contract, schema), sources: [source] },
      run({ bindings }) {
        const value = bindings[name]
        return value instanceof RawJson ? parsed(value) : (value ?? null)
      },
    }
  }
  if (name === 'now') {
    compiler.findings.names.set(name, { schema: TIME.schema, fields: new Set() })
    return { type: TIME, run: ({ host }) => new Date(host.now) }
  }
  if (Object.values(TYPE_NAMES).includes(name)) return constant(STRING, name)
  return compiler.report('expression-name', node, `There is no "${name}" here.`, hintFor(name, compiler))
}

const ABSENT: ReadonlyMap<string, string> = new Map([
  ['records', 'Name the resource, as in records.Booking.'],
  ['origin', 'There is an "origin" only in a derived field, and in the templates of replies and errors.'],
  ['other', 'There is an "other" only in the Selects of an effect, and in the Sets of one that updates.'],
  ['old', 'There is an "old" only where a stored record is being changed.'],
  ['input', 'There is an "input" only where an endpoint that leads here has a Request.'],
])

function hintFor(name: string, { scope, contract, variables }: Compiler): string {
  const known = [...variables.map((variable) => variable.name), ...scope.names.keys(), 'now', 'records']
  const absent = ABSENT.get(name)
  if (absent) return absent
  if (name === 'item' && scope.names.has('action')) return 'There is an "item" only after a "For each".'
  if (contract.shapes.has(name)) return `Did you mean "records.${name}"?`
  const owners = [...variables, ...[...scope.names].map(([name, schema]) => ({ name, type: typeOf(contract, schema) }))]
  const owner = owners.find(({ type }) => type.members?.has(name))
  if (owner) return `Did you mean "${owner.name}.${name}"?`
  const words = [...known, 'true', 'false', 'null']
  return nearest(name, words) ? suggest(name, words) : `${suggest(name, known)} For text, write '${name}' in quotes.`
}
