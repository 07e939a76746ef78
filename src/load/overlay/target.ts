import type { Path } from '../../base/pointer.js'

const STEP = /\.([\p{L}_][\p{L}\d_-]*)|\['([^'\\]*)'\]|\["([^"\\]*)"\]|\[(\d+)\]/guy

/** The JSONPath that selects just this place. */
export function targetFor(path: Path): string {
  const quoted = (name: string): string =>
    `['${JSON.stringify(name).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}']`
  return `$${path.map((step) => (typeof step === 'number' ? `[${step}]` : /^[a-z_]\w*$/i.test(step) ? `.${step}` : quoted(step))).join('')}`
}

/** The place that a target names, if it has only names and indexes. Such a target needs no search. */
export function placeNamedBy(target: string): Path | undefined {
  const steps = [...target.slice(1).matchAll(STEP)]
  if (`$${steps.map(([text]) => text).join('')}` !== target) return undefined
  return steps.map(([, name, single, double, index]) => name ?? single ?? double ?? Number(index))
}
