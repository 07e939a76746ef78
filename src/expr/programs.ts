import { stringifyJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import { showPosition } from '../base/position.js'
import type { Contract } from '../model/contract.js'
import type { Expression, Template } from '../model/expression.js'
import { compile } from './compile.js'
import { placesOf } from './places.js'
import type { Program, Scope, Search, TemplateProgram } from './program.js'
import { compileTemplate } from './template.js'

const programs = memo((contract: Contract) => memo((source: Expression) => compile(source, scopeFor(contract, source))))

const templates = memo((contract: Contract) =>
  memo((source: Template) => compileTemplate(source, scopeFor(contract, source))),
)

/** The program of any expression in the contract, with the names that its place has. */
export const programFor = (contract: Contract, expression: Expression): Program => programs(contract)(expression)

export const templateFor = (contract: Contract, template: Template): TemplateProgram => templates(contract)(template)

/** Every search on a resource, anywhere in the contract. */
export const searchesIn = (contract: Contract, resource: string): readonly Search[] =>
  searches(contract).filter((search) => search.resource === resource)

const searches = memo((contract: Contract): Search[] =>
  [...placesOf(contract)].flatMap(([source, { kind, shape, other }]) => {
    const isTemplate = 'json' in source
    if (kind !== 'Selects' && !stringifyJson(isTemplate ? source.json : source.text).includes('records')) return []
    const program = isTemplate ? templateFor(contract, source) : programFor(contract, source)
    // What `Visible if` tests of its own records is left to `layout.ts`, which joins it to the other searches.
    const own = kind === 'Visible if' ? undefined : (other ?? shape)?.name
    return program.searches.map((search) => ({ ...search, resource: search.resource ?? own }))
  }),
)

export function scopeFor(contract: Contract, source: Expression | Template): Scope {
  const place = placesOf(contract).get(source)
  if (!place) throw new Error(`the expression at ${showPosition(source.at)} is not part of the contract`)
  return place.scope()
}

/** Whether any expression may read `origin`. Most contracts have none, and their requests need not work it out. */
export const mayReadOrigin: (contract: Contract) => boolean = memo((contract: Contract) =>
  [...placesOf(contract).keys()].some((source) =>
    ('json' in source ? stringifyJson(source.json) : source.text).includes('origin'),
  ),
)
