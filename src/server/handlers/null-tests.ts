// These are symbols, so that no value from a request can be taken for one. They are registered, since a handlers file
// may import another copy of this package.

/** In a handler's `where`: the field has no value. */
export const isNull: unique symbol = Symbol.for('ninefold.isNull')

/** In a handler's `where`: the field has a value. */
export const isNotNull: unique symbol = Symbol.for('ninefold.isNotNull')
