import type { Definitions } from './definitions.js'
import type { OpenApiDiagnostics } from './diagnostics.js'
import type { DynamicScope } from './dynamic-scope.js'
import type { References } from './references.js'

/** All that reading one part of a document needs to know of the whole. */
export interface Reading {
  readonly version: 2 | 3 | 3.1 | 3.2
  readonly references: References
  readonly definitions: Definitions
  readonly problems: OpenApiDiagnostics
  /** Inside a schema, what its dynamic references lead to. */
  readonly scope?: DynamicScope
}
