import type { Authentication } from '../../model/authentication.js'
import type { Shape } from '../../model/resources.js'
import type { StateMachine } from '../../model/states.js'
import type { Versioning } from '../../model/versioning.js'
import type { Report } from '../diagnostics/report.js'
import type { Codes } from './expressions.js'
import type { TypeNames } from './field-type.js'
import type { Tables } from './tables.js'

/** The parts that are compiled first, because endpoints and events use the names that they define. */
export interface Known {
  readonly report: Report
  readonly tables: Tables
  readonly codes: Codes
  readonly shapes: ReadonlyMap<string, Shape>
  readonly types: TypeNames
  readonly machines: ReadonlyMap<string, StateMachine>
  readonly authentication: Authentication
  readonly versioning: Versioning
}
