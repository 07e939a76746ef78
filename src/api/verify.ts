import { Failure } from '../base/failure.js'
import { parseDuration } from '../base/quantity.js'
import { readTextFile } from '../base/text-file.js'
import { checkCallers, readCallers } from '../load/callers.js'
import type { ContractOptions } from '../load/loaded.js'
import type { CallerWithSecret } from '../model/authentication.js'
import type { VerifyOptions as RunOptions } from '../verify/options.js'
import type { Report } from '../verify/report.js'
import { type ContractSource, loadedFrom } from './contract.js'

export type { CheckResult, Report, VerifyEvent } from '../verify/report.js'

/** The options of `verify`. Each means the same as the command's flag of that name. */
export interface VerifyOptions
  extends ContractOptions,
    Omit<RunOptions, 'callers' | 'proposals' | 'maxTime' | 'accepted'> {
  /** A callers file, or its entries. */
  readonly callers?: string | readonly CallerWithSecret[]
  /** Also checks the behaviour that `draft` proposes, as warnings. */
  readonly infer?: boolean
  /** A file of findings that do not fail the run, one a line. */
  readonly accept?: string
  /** A time limit for the run, such as `30s`. A check that needs longer is skipped. */
  readonly maxTime?: string
}

/** Tests a running service against a contract. Findings are in the report; it rejects only if it cannot run. */
export async function verify(source: ContractSource, options: VerifyOptions): Promise<Report> {
  const { callers: given, infer } = options
  const maxTime = options.maxTime === undefined ? undefined : parseDuration(options.maxTime)
  if (options.maxTime !== undefined && !maxTime)
    throw new Failure(`"${options.maxTime}" is no time to run for.`, 'Give a duration, such as 30s or "2 minutes".')
  const accepted = options.accept === undefined ? [] : readTextFile(options.accept).split('\n')
  const loaded = await loadedFrom(source, options)
  if (loaded.jsonServer)
    throw new Failure(
      `${loaded.jsonServer.file} is a json-server file, which holds records and states no rule to verify.`,
      'Name the service’s contract: OpenAPI, or Markdown.',
    )
  const callers = typeof given === 'string' ? readCallers(given) : given
  if (callers) checkCallers(loaded.contract, callers, typeof given === 'string' ? given : 'The list of callers')
  const inference = infer ? await (await import('../infer/with-proposals.js')).withProposals(loaded) : undefined
  const proposals = inference?.hasGuesses ? inference.loaded.contract : undefined
  // Those who import the library only to serve or to mock should not pay for loading this.
  const { verify: run } = await import('../verify/verify.js')
  return run(loaded.contract, { ...options, callers, proposals, maxTime, accepted })
}
