import { memo, remember } from '../base/memo.js'
import type { Contract } from './contract.js'
import type { Expression } from './expression.js'
import { ifStated } from './open.js'
import type { Field, Shape } from './resources.js'
import { isBefore } from './versioning.js'

/** A member of a shape in one version: a field of the newest version, or one that has since been removed. */
export type Member = { readonly field: Field } | { readonly was: Expression }

/** The version of a request that names none: the stated default, or else the newest. */
export const defaultVersionOf = ({ versioning }: Contract): string | undefined =>
  ifStated(versioning.defaultVersion) ?? versioning.versions.at(-1)?.name

const known = memo((_: Shape) => new Map<string | undefined, ReadonlyMap<string, Member>>())

/** The members of `shape`, by the names that `version` has for them. No version means the newest. */
export function membersIn(contract: Contract, shape: Shape, version: string | undefined): ReadonlyMap<string, Member> {
  return remember(known(shape), version, () => {
    const { versioning } = contract
    let members = [...shape.fields].map(([name, field]): [string, Member] => [name, { field }])
    const later = versioning.versions.filter(({ name }) => version !== undefined && isBefore(versioning, version, name))
    for (const { name: undone } of later.toReversed()) {
      const changes = versioning.changes.filter((change) => change.version === undone && change.shape === shape.name)
      // The changes of one version are undone together, so that two fields can swap names.
      members = members.flatMap(([name, member]): [string, Member][] => {
        const change = changes.find(({ field, kind }) => field === name && kind !== 'removed')
        return change?.kind === 'added' ? [] : [[change?.kind === 'renamed' ? change.from : name, member]]
      })
      for (const change of changes) if (change.kind === 'removed') members.push([change.field, { was: change.was }])
    }
    return new Map(members)
  })
}
