import { Failure } from '../base/failure.js'
import type { Summary } from '../learn/summary.js'
import type { ContractOptions, Loaded } from '../load/loaded.js'
import { draftCommand } from '../load/loaded.js'
import { type ContractSource, loadedFrom } from './contract.js'

export interface LearnOptions extends ContractOptions {
  /** What is known already. For OpenAPI the result is an overlay, and otherwise a whole contract. */
  readonly contract?: ContractSource
  /** The form of a whole contract. By default it is Markdown if `contract` is, and otherwise OpenAPI. */
  readonly to?: 'markdown' | 'openapi'
  /** Writes OpenAPI or an overlay as JSON. An overlay then has no evidence, since that is in comments. */
  readonly json?: boolean
  /** The host to learn. By default it is the one with the most API traffic. */
  readonly host?: string
}

export interface Learned {
  readonly form: 'overlay' | 'markdown' | 'openapi'
  /** The overlay or the contract. */
  readonly text: string
  /** The records that were there before the traffic, in the form of a data file. They may be personal. */
  readonly data: Record<string, Record<string, unknown>[]>
  readonly summary: Summary
}

/** Learns a service's rules from HAR files. It sends no request. */
export async function learn(traffic: string | readonly string[], options: LearnOptions = {}): Promise<Learned> {
  const files = [traffic].flat()
  if (files.length === 0) throw new TypeError('Name at least one HAR file.')
  const stated = options.contract === undefined ? undefined : await loadedFrom(options.contract, options)
  const form = formFor(stated, options.to)
  const { learnFrom } = await import('../learn/learn.js')
  const { text, data, summary } = await learnFrom({
    files,
    stated,
    form,
    asJson: options.json === true,
    host: options.host,
  })
  return { form, text, data: data as Learned['data'], summary }
}

function formFor(stated: Loaded | undefined, to: LearnOptions['to']): Learned['form'] {
  if (!stated) return to ?? 'openapi'
  const file = stated.jsonServer?.file ?? stated.contract.file
  if (stated.document || stated.jsonServer)
    throw new Failure(
      `${file} is no exact contract, so it has no open points to fill.`,
      `Run "${stated.document ? draftCommand(file) : `ninefold draft ${file} -o api.yaml`}", and give that file to --contract.`,
    )
  if (!stated.openapi) return to ?? 'markdown'
  if (to === 'markdown')
    throw new Failure(
      `What is learned for ${file} is an overlay, which cannot be Markdown.`,
      'Name a .yaml file after -o. "ninefold export" then writes the two together as Markdown.',
    )
  return 'overlay'
}
