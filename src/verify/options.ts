import type { CallerWithSecret } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import type { PartName } from '../model/parts.js'
import type { VerifyEvent } from './report.js'

export interface VerifyOptions {
  /** The only address that is contacted. It takes the place of the contract's server URL, prefix included. */
  readonly baseUrl: string
  readonly callers?: readonly CallerWithSecret[]
  /** Headers to send with each request. Without `callers`, a credential among them is the one caller. */
  readonly headers?: Readonly<Record<string, string>>
  /** The contract with its proposals applied. A departure from a proposal is a warning. */
  readonly proposals?: Contract
  /** Treats warnings as failures. */
  readonly strict?: boolean
  readonly seed?: number
  /** The time limit of the run, in milliseconds. A check that needs longer is skipped. */
  readonly maxTime?: number
  /** Allows writes to a service that is not on loopback. */
  readonly allowWrites?: boolean
  /** Sends nothing but reads. */
  readonly readOnly?: boolean
  /** Operations to send though they may change what verify did not make, named as `POST /cache/flush`. */
  readonly allow?: readonly string[]
  /** Values for the parameters and members of these names, where behaviour is open. */
  readonly params?: Readonly<Record<string, string>>
  /** The lines of a file of accepted findings, each as `check: subject`. */
  readonly accepted?: readonly string[]
  /** Allows exceeding the rates of a service that is not on loopback. */
  readonly testLimits?: boolean
  /** The address at which the service can reach verify's webhook receiver. */
  readonly receiverUrl?: string
  /** Only these parts, and only these endpoints, named as `GET /orders` or `list Order`. */
  readonly parts?: readonly PartName[]
  readonly endpoints?: readonly string[]
  /** Ends the run early. What was made is still removed, and what was found is reported. */
  readonly signal?: AbortSignal
  readonly onEvent?: (event: VerifyEvent) => void
}
