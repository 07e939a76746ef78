/**
 * What the service does with a resource where its fields say nothing. `load` chooses these, and the engine and `verify`
 * each apply them in their own code. No policy lifts a rule that a field states.
 */
export interface Policies {
  /** A required value that nobody gave. */
  readonly missingValues: 'refused' | 'made up'
  /** An optional value that nobody gave. A `neutral` one is null, empty, 0 or false, where its field allows that. */
  readonly optionalValues: 'left out' | 'neutral'
  /** A value that its request allowed and its field does not, whether it is being written or is stored already. */
  readonly unfitValues: 'refused' | 'fitted'
  /** A field that has no value, where its type allows null. If it is left out, a null that is sent is kept as a value. */
  readonly emptyValues: 'null' | 'left out'
  /** Another value for the id, the tenant or the owner, in a request that changes a record. */
  readonly changedKeys: 'refused' | 'ignored'
  /**
   * The parameters of a path. `checked` ones must suit their fields, in one spelling, and agree with what the server sets.
   * `trusted` ones are read as OpenAPI declares them, and are the record's address whatever its fields say.
   */
  readonly paths: 'checked' | 'trusted'
  /** A record whose path starts with that of another. One that is `below` it goes with it. */
  readonly children: 'apart' | 'below'
  /** The records of a resource that no endpoint creates. */
  readonly uncreatedRecords: 'none' | 'made up'
  /** A reply that OpenAPI declares: the record as it is, or cut down and filled up to fit the declaration. */
  readonly declaredReplies: 'as stored' | 'fitted'
  /** An id in a request that creates a record, where the server would set one. */
  readonly sentIds: 'ignored' | 'kept'
  /** How `update` takes a member: by RFC 7396, or as its whole new value, also where that is an object or null. */
  readonly patches: 'merged' | 'shallow'
  /** How a filter compares a member that has no type: as the type of the filter's value, or so that `1` is `"1"`. */
  readonly comparisons: 'by type' | 'as written'
  /** Whether the rules of the fields also hold for a value of this shape inside another record. */
  readonly nestedValues: 'ruled' | 'plain'
}
