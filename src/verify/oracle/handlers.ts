import { isFixed } from '../../model/resources.js'
import type { Forecast } from './forecast.js'
import { type Entry, idOf, isCallersOwn, type Ledger } from './ledger.js'
import { referencesOf } from './references.js'

/**
 * Gives up what a handler may have changed besides its own record. It may write any record, so no value that can change
 * is sure until it has been read again. Those linked to its record it may also have moved or deleted, and it may have
 * made others.
 */
export function forgetAroundHandler(ledger: Ledger, { situation, result, target }: Forecast): void {
  const { contract } = situation
  const self = result ?? target
  const refers = (from: Entry, to: Entry): boolean =>
    referencesOf(contract, from).some(({ resource, id }) => resource === to.resource.name && id === idOf(to))
  const live = ledger.all().filter(({ lifecycle }) => lifecycle === 'live')
  const parents = live.filter((entry) => self && refers(self, entry))
  ledger.forgetEmpty()
  for (const entry of live) {
    const { resource, key, unseen } = entry
    const isLinked =
      self !== undefined &&
      (parents.includes(entry) ||
        refers(entry, self) ||
        (resource !== self.resource && parents.some((parent) => refers(entry, parent))))
    const changeable = [...resource.fields.values()].filter((field) => !isFixed(field) && !field.schema.reference)
    if (key === self?.key) ledger.put({ ...entry, mayHaveChildren: true })
    else if (isLinked || contract.machines.has(resource.name)) ledger.put({ ...entry, lifecycle: 'lost' })
    else {
      const unsure = new Set([...unseen, ...changeable.map(({ name }) => name)])
      ledger.put({ ...entry, unseen: unsure, mayHaveChildren: entry.mayHaveChildren || isCallersOwn(entry) })
    }
  }
}
