import type { Policies } from '../../model/policies.js'

/** The policies of a resource that is written as the tables say, and no more. */
export const EXACT: Policies = {
  missingValues: 'refused',
  optionalValues: 'left out',
  unfitValues: 'refused',
  emptyValues: 'null',
  changedKeys: 'refused',
  paths: 'checked',
  children: 'apart',
  uncreatedRecords: 'none',
  declaredReplies: 'as stored',
  nestedValues: 'ruled',
}

/** What `generated: true` means: the resource stands in for a service of which only the schemas are known. */
export const GENERATED: Policies = {
  missingValues: 'made up',
  optionalValues: 'left out',
  unfitValues: 'fitted',
  emptyValues: 'left out',
  changedKeys: 'ignored',
  paths: 'trusted',
  children: 'below',
  uncreatedRecords: 'made up',
  declaredReplies: 'fitted',
  nestedValues: 'plain',
}

/** What `filled: true` adds to that. */
export const FILLED: Policies = { ...GENERATED, optionalValues: 'neutral' }
