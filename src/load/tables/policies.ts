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
  sentIds: 'ignored',
  patches: 'merged',
  comparisons: 'by type',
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
  sentIds: 'ignored',
  patches: 'merged',
  comparisons: 'by type',
  nestedValues: 'plain',
}

/** What `filled: true` adds to that. */
export const FILLED: Policies = { ...GENERATED, optionalValues: 'neutral' }

/** What `schemaless: true` means: the resource keeps what clients send as they sent it, as a document store does. */
export const SCHEMALESS: Policies = {
  ...EXACT,
  emptyValues: 'left out',
  changedKeys: 'ignored',
  sentIds: 'kept',
  patches: 'shallow',
  comparisons: 'as written',
}
