import type { Diagnostic } from '../../base/diagnostic.js'

/** Kinds of diagnostic, by code. `about` is the entry in docs/diagnostics.md. */
export type Catalogue = Readonly<Record<string, { readonly severity: Diagnostic['severity']; readonly about: string }>>
