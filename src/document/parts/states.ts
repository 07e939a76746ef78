import { groupBy } from '../../base/group-by.js'
import { code, list, NOT_SHOWN, words } from '../../emit/tables/cell.js'
import { member, quoted } from '../../infer/names.js'
import { groundsOf } from '../draft/draft.js'
import { actionInput } from '../endpoints/action-inputs.js'
import { assignments, setsOfAction, timesOf } from '../endpoints/actions.js'
import { planOf } from '../fields/facts.js'
import type { Resource, Service } from '../service.js'
import { firstStateOf } from '../states/first.js'
import type { Machine } from '../states/machine.js'
import { machinesOf } from '../states/machines.js'
import { isGeneric, type Move, movesOf } from '../states/moves.js'
import { prerequisiteOf } from '../states/prerequisites.js'
import { settle } from '../text/outline.js'

export type Machines = ReadonlyMap<Resource, Machine & { readonly moves: readonly Move[] }>

/** Matches remarks that follow from any table of moves, and so count as understood. */
const GOES_WITHOUT_SAYING =
  /\b(?:final|terminal|no other|any other|anything (?:else|not)|not (?:in|listed)|never changes?|cannot be (?:skipped|undone|repeated|reversed)|changes nothing)\b/i

/** Reads part 3, the states and moves, into the draft. */
export function readStates(service: Service): Machines {
  const { draft } = service
  const machines = machinesOf(service).map((machine) => ({ ...machine, moves: movesOf(service, machine) }))
  for (const machine of machines) {
    const { resource, field, states, moves } = machine
    const first = firstStateOf(machine, moves)
    if (!first) continue
    const isWritten =
      resource.listed.create?.has(field.name) ||
      resource.listed.change?.has(field.name) ||
      (!field.readOnly && !resource.listed.create)
    if (!moves.some(({ action, name, after }) => action ?? after ?? name === 'update') && isWritten) {
      // Clients set it like any other field.
      if (first.source !== 'convention' && !field.required) field.fallback ??= first.value
      machine.moves = []
      continue
    }
    Object.assign(field, { type: 'string', values: states, fallback: undefined, immutable: false })
    planOf(field).rules.add('state')
    const add = (name: string, ...rest: [Parameters<typeof draft.add>[3], Parameters<typeof draft.add>[4]]): void =>
      draft.add('states', 'moves', `${name} ${resource.name}`, ...rest, resource.name)
    add(
      'create',
      { from: undefined, move: words('create'), to: words(first.value) },
      groundsOf(first, { to: NOT_SHOWN }),
    )
    for (const same of groupBy(moves, ({ name, to, after }) => `${name} ${to} ${after}`).values()) {
      const { name, to, after, action } = same[0]
      const sets = assignments([...timesOf(resource, to), ...(action ? setsOfAction(service, action) : [])])
      const needed = action && !isGeneric(action) ? prerequisiteOf(service, action) : undefined
      const cells = {
        from: list([...new Set(same.flatMap(({ from }) => from))].map(words)),
        move: words(name),
        to: words(to),
        after: after === undefined ? undefined : words(after),
        onlyIf:
          action && isGeneric(action)
            ? code(`${member('input', [...actionInput(service, action).keys()][0] ?? field.name)} == ${quoted(to)}`)
            : needed && code(needed.onlyIf),
        otherwise: needed && words(needed.otherwise),
        sets,
      }
      add(name, cells, {
        quotes: [...new Set(same.flatMap(({ quotes }) => quotes))],
        guesses: same.flatMap(({ guesses }) => guesses),
      })
    }
    settle({
      sentences: machine.statements
        .flatMap(({ sentences }) => sentences)
        .filter(({ plain }) => GOES_WITHOUT_SAYING.test(plain)),
    })
  }
  return new Map(machines.map((machine) => [machine.resource, machine]))
}
