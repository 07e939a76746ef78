/** A result that is a promise only when something had to be waited for. */
export type Awaitable<T> = T | Promise<T>
