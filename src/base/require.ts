import { createRequire } from 'node:module'

/** Loads a library at its first use. The callers are synchronous, so `import()` will not do. */
export const requireNow: (name: string) => unknown = createRequire(import.meta.url)
