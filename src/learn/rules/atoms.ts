import { isObject, type Json, own } from '../../base/json.js'
import { member } from '../../infer/names.js'
import type { Evidence } from '../evidence.js'
import { referrersBy, relatedFormula } from '../formulas/counts.js'
import type { Atom, Holder, Sample, Scope } from '../formulas/formula.js'
import { knownAt } from '../history/knowledge.js'
import type { Reference, Resource } from '../history/model.js'
import { along, parentReferenceOf, sightingsOf } from '../history/references.js'
import { distinct } from '../traffic/values.js'
import { membersOf } from './members.js'

// What the expressions of a record's fields can read.

/** A member of the record itself, now and at its creation, with the members inside it. */
export function ownAtoms(resource: Resource, name: string): Atom[] {
  const text = member('self', name)
  const now = ({ record, seen }: Sample): Json | undefined => record && knownAt(record, name, seen.index)
  const atCreation = ({ record }: Sample): Json | undefined =>
    record?.created && knownAt(record, name, record.created.index)
  const held = [
    ...sightingsOf(resource).map(({ value }) => value),
    ...resource.records.flatMap(({ writes }) => writes.map(({ sent }) => sent)),
  ]
    .slice(0, 300)
    .map((value) => own(value, name))
  const inner = distinct(held.filter(isObject).flatMap((value) => Object.keys(value))).slice(0, 20)
  return [
    { text, name, read: now },
    ...inner.map(
      (key): Atom => ({
        text: member(text, key),
        name: key,
        read: (sample) => [now(sample)].filter(isObject).map((value) => own(value, key))[0],
      }),
    ),
    { text, name, isAtCreation: true, read: atCreation },
  ]
}

/** The records that a resource's references lead to, and the parents of those. */
function holdersOf({ history }: Evidence, resource: Resource): Holder[] {
  const chains = resource.references.filter(({ isList }) => !isList).map((reference) => [reference])
  for (const chain of chains) {
    const next = parentReferenceOf((chain.at(-1) as Reference).target)
    if (next && chain.length < 3 && chain[0] === parentReferenceOf(resource)) chains.push([...chain, next])
  }
  return chains.map((chain) => {
    const reference = chain.reduce(
      (outer, { field }, index) => member(index === 0 ? outer : `get(${outer})`, field),
      'self',
    )
    return {
      text: `get(${reference})`,
      reference,
      resource: (chain.at(-1) as Reference).target,
      recordFor: ({ record, seen }) => along(history, record, chain, seen.index),
    }
  })
}

/** The scope of a resource's fields, without the record's own members. */
export function scopeFor(evidence: Evidence, resource: Resource, id: string): Scope {
  const holders = holdersOf(evidence, resource)
  const atoms = holders.flatMap((holder) => {
    const expanded = holder.resource.references.filter(({ isExpanded }) => isExpanded).map(({ field }) => field)
    return membersOf(holder.resource)
      .filter((name) => !expanded.includes(name))
      .map(
        (name): Atom => ({
          text: member(holder.text, name),
          name,
          holder,
          read: (sample) => {
            const record = holder.recordFor(sample)
            return record && knownAt(record, name, sample.seen.index)
          },
        }),
      )
  })
  const referrers = evidence.history.resources.flatMap((other) =>
    other.references.flatMap((reference) =>
      reference.target === resource ? referrersBy(evidence, other, reference, member('self', id)) : [],
    ),
  )
  return {
    evidence,
    path: [],
    atoms,
    holders,
    isField: true,
    more: (samples, name) => relatedFormula(samples, name, referrers),
  }
}

/** The members of a request, as an expression reads them. `sentIn` gives each sample's request. */
export function inputAtoms(samples: readonly Sample[], sentIn: (sample: Sample) => Json | undefined): Atom[] {
  const atomsIn = (text: string, read: (sample: Sample) => Json | undefined, depth: number): Atom[] =>
    distinct(
      samples
        .map(read)
        .filter(isObject)
        .flatMap((value) => Object.keys(value)),
    ).flatMap((name) => {
      const atom = {
        text: member(text, name),
        name,
        read: (sample: Sample) => [read(sample)].filter(isObject).map((value) => own(value, name))[0],
      }
      return [atom, ...(depth > 1 ? atomsIn(atom.text, atom.read, depth - 1) : [])]
    })
  return [...atomsIn('input', sentIn, 2), { text: 'input', name: 'input', read: sentIn }]
}
