import { memo } from '../base/memo.js'
import type { Contract } from '../model/contract.js'
import { isHideable, type Resource } from '../model/resources.js'
import type { Context } from './context.js'

// Where `Visible if` applies. Rules see every record, and what is shown to a caller is made only from those that it has.

const hidesAny = memo(({ shapes }: Contract) => [...shapes.values()].some(isHideable))

const isForCaller = ({ hiding, owner }: Context): boolean => (hiding ? hiding === 'everywhere' : owner !== undefined)

/** Whether a path or a reference to such a record has to pass its `Visible if`. */
export const hidesIn = (context: Context, resource: Resource): boolean => isHideable(resource) && isForCaller(context)

/** Whether `records.X` and `get()` have to pass it too. */
export const hidesFromExpressions = ({ hiding }: Context, resource: Resource): boolean =>
  hiding === 'everywhere' && isHideable(resource)

/** The context for an expression whose value the caller is shown. */
export const forShowing = (context: Context): Context =>
  hidesAny(context.contract) && isForCaller(context) ? { ...context, hiding: 'everywhere' } : context

/** The context for the rows of `Visible if`. They do not see the write under way, or it could let itself in. */
export const forVisibleIf = (context: Context): Context => ({ ...context, hiding: 'nowhere', draft: undefined })
