import type { ContractTypes, Handler, HandlerSet, Hooks, MoveHandlers, Untyped } from './types.js'

/**
 * Names the functions that a contract's `Handler` column calls for. Give it the `Contract` type that
 * `ninefold export --to types` writes, and a missing handler or a wrong field name is a compile error.
 */
export function defineHandlers<Contract extends ContractTypes = Untyped>(
  handlers: { readonly [Name in keyof Contract['handlers']]: Handler<Contract, Name> } & MoveHandlers<Contract>,
  hooks: Hooks<Contract> = {},
): HandlerSet {
  // The types were for the author. From here on, the contract checks the values.
  return { handlers: new Map(Object.entries(handlers)), hooks } as HandlerSet
}
