import { isList, isObject, type Json } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import {
  CONDITIONS,
  type ErrorRule,
  type Errors,
  errorRuleFor,
  isCondition,
  type PlainBody,
} from '../../model/errors.js'
import type { Template } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { isJsonType } from '../../wire/media-type.js'
import { type HttpReply, headerOf, jsonOf } from './message.js'
import { departureFrom, locate } from './templates.js'
import { type Departure, type Refusal, showReply, showValue, type Verdict, verdictIf, verdictOn } from './verdict.js'

/** A reply that is an error, read through the `Error body` template. */
export class ErrorReply {
  readonly #body: Json | undefined

  constructor(
    private readonly contract: Contract,
    readonly errors: Errors,
    readonly reply: HttpReply,
  ) {
    this.#body = jsonOf(reply)
  }

  get template(): Template | undefined {
    return (
      this.errors.rules.find(({ status, body }) => body && status === this.reply.status)?.body ??
      ifStated(this.errors.body)
    )
  }

  member(name: 'code' | 'message' | 'fields'): Json | undefined {
    const path = locate(this.contract, this.template, name)
    return path && valueAt(this.#body, path)
  }

  /** Whether this can be the error of that name. For one that part 7 does not cover, any status of its class will do. */
  is(name: string | undefined): boolean {
    const rule = name === undefined ? undefined : errorRuleFor(this.errors, name)
    const status = rule && ifStated(rule.status)
    const usual = name !== undefined && isCondition(name) ? CONDITIONS[name].status : 400
    if (status === undefined ? this.reply.status >= 500 !== usual >= 500 : status !== this.reply.status) return false
    const [stated, sent] = [ifStated(rule?.code), this.member('code')]
    return this.reply.status >= 400 && (stated === undefined || sent === undefined || String(sent) === stated)
  }

  /** The row of part 7 that the reply claims to be: by its code or, if it shows none, by its status. */
  get rule(): ErrorRule | undefined {
    const code = this.member('code')
    const { rules } = this.errors
    if (code === undefined) return rules.find(({ status }) => status === this.reply.status)
    const withCode = rules.filter((rule) => rule.code === String(code))
    return withCode.find(({ status }) => status === this.reply.status) ?? withCode[0]
  }

  async bodyDeparture(rule: ErrorRule | undefined): Promise<Departure | undefined> {
    if (rule?.plainBody) return this.#plainDeparture(rule.plainBody)
    const template = rule ? (rule.body ?? ifStated(this.errors.body)) : this.template
    if (!template) return undefined
    const type = headerOf(this.reply, 'content-type') ?? 'no media type'
    const { mediaType } = this.errors
    if (this.#body === undefined || !isJsonType(type) || (mediaType && !type.toLowerCase().startsWith(mediaType)))
      return { expected: `the error body, as ${mediaType ?? 'JSON'}`, actual: `${showReply(this.reply)} (${type})` }
    const [message, fields] = [this.member('message'), this.member('fields')]
    if (message !== undefined && typeof message !== 'string')
      return { expected: 'text as the message', actual: showValue(message) }
    if (fields !== undefined && !isList(fields)) return { expected: 'a list of fields', actual: showValue(fields) }
    const code = ifStated(rule?.code)
    return departureFrom(this.contract, template, this.#body, {
      bindings: {
        status: this.reply.status,
        code: code ?? '',
        message: '',
        requestId: '',
        input: null,
        fields: [],
        faults: [],
        resource: '',
        duplicated: '',
      },
      free: [
        'message',
        'requestId',
        'input',
        'fields',
        'faults',
        'resource',
        'duplicated',
        ...(code === undefined ? ['code'] : []),
      ],
    })
  }

  #plainDeparture(stated: PlainBody): Departure | undefined {
    const sent =
      this.reply.body.length === 0 ? 'none' : isJsonType(headerOf(this.reply, 'content-type') ?? '') ? 'JSON' : 'text'
    return sent === stated
      ? undefined
      : { expected: stated === 'none' ? 'no body' : 'plain text', actual: showReply(this.reply) }
  }
}

export function showError(errors: Errors, name: string | undefined): string {
  const rule = name === undefined ? undefined : errorRuleFor(errors, name)
  const stated = [rule && ifStated(rule.status), ifStated(rule?.code)].filter((cell) => cell !== undefined)
  return stated.length > 0 ? stated.join(' ') : `a refusal${name === undefined ? '' : ` as "${name}"`}`
}

/** Judges an error against the reasons that there were to refuse. `met` is the one that the service gave. */
export async function judgeError(
  error: ErrorReply,
  refusals: readonly Refusal[],
): Promise<{ met?: Refusal; verdicts: Verdict[] }> {
  const ruleOf = ({ error: name }: Refusal): ErrorRule | undefined =>
    name === undefined ? undefined : errorRuleFor(error.errors, name)
  const suitsStatus = (refusal: Refusal): boolean =>
    ifStated(ruleOf(refusal)?.status) !== undefined || (refusal.statuses?.includes(error.reply.status) ?? true)
  const fitting = refusals.filter((refusal) => error.is(refusal.error) && suitsStatus(refusal))
  const rank = (refusal: Refusal): number =>
    Number(refusal.discouraged ?? false) * 2 + Number(refusal.optional ?? false)
  const isUncovered = (refusal: Refusal): boolean => ruleOf(refusal) === undefined
  // An error that does not show a stated code may be one that part 7 does not cover, and those have no stated form.
  const namesRow = error.member('code') !== undefined && fitting.some((refusal) => !isUncovered(refusal))
  const preferred = fitting.filter((refusal) => isUncovered(refusal) !== namesRow)
  const [met] = (preferred.length > 0 ? preferred : fitting).toSorted((a, b) => rank(a) - rank(b))
  if (!met) {
    const due = refusals.find(({ optional }) => !optional)
    if (!due) return { verdicts: [] }
    const claim = { check: 'wrong_error', subject: due.error ?? due.subject, at: ruleOf(due)?.at ?? due.at } as const
    const expected = `${showError(error.errors, due.error)}, as ${due.why}`
    return { verdicts: [verdictOn(claim, { expected, actual: showReply(error.reply) })] }
  }
  const rule = ruleOf(met)
  if (!rule || met.error === undefined) return { met, verdicts: [] }
  const verdicts = [verdictOn({ check: 'wrong_error', subject: met.error, at: rule.at })]
  return { met, verdicts: [...verdicts, ...(await judgeForm(error, rule)), ...judgeFields(error, met, refusals)] }
}

/** Judges an error whose cause cannot be seen in the request: it must be one that part 7 allows. */
export async function judgeStrayError(error: ErrorReply): Promise<Verdict[]> {
  const { errors, reply, rule } = error
  const status = rule && ifStated(rule.status)
  const coversAll = Object.entries(CONDITIONS).every(
    ([name, usual]) => errorRuleFor(errors, name) !== undefined || usual.status !== reply.status,
  )
  if (rule && (status ?? reply.status) === reply.status)
    return coversAll || error.member('code') !== undefined ? judgeForm(error, rule) : []
  if (errors.rules.length === 0 || (!rule && !coversAll)) return []
  const claim = { check: 'wrong_error', subject: rule ? nameOfRule(rule) : `status ${reply.status}` } as const
  const expected = rule ? showError(errors, nameOfRule(rule)) : 'an error that part 7 lists'
  return [verdictOn({ ...claim, at: rule?.at }, { expected, actual: showReply(reply) })]
}

const nameOfRule = ({ condition, code }: ErrorRule): string => condition ?? ifStated(code) ?? 'an error'

async function judgeForm(error: ErrorReply, rule: ErrorRule): Promise<Verdict[]> {
  const { template } = error
  if (!template && !rule.plainBody) return []
  const claim = { check: 'wrong_error_body', subject: nameOfRule(rule), at: template?.at ?? rule.at } as const
  return [verdictOn(claim, await error.bodyDeparture(rule))]
}

function judgeFields(error: ErrorReply, met: Refusal, refusals: readonly Refusal[]): Verdict[] {
  const fields = error.member('fields')
  if (!isList(fields)) return []
  const claim = { check: 'wrong_error_fields', at: error.template?.at } as const
  const invalid = refusals.filter((refusal) => refusal.error === 'invalid' && error.is('invalid'))
  if (invalid.length === 0)
    return [verdictIf({ ...claim, subject: 'other errors' }, fields.length === 0, 'no fields', showValue(fields))]
  const paths = invalid.map(({ path }) => path)
  if (met.error !== 'invalid' || paths.includes(undefined)) return []
  const isAtFault = (field: Json): boolean =>
    isObject(field) && typeof field.message === 'string' && paths.some((path) => path === field.path)
  const subject = paths[0]?.startsWith('/') ? 'fields of a body' : 'parameters'
  const expected = `a path and a message for ${[...new Set(paths)].join(' or ')}`
  return [verdictIf({ ...claim, subject }, fields.length > 0 && fields.every(isAtFault), expected, showValue(fields))]
}
