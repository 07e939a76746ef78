import { randomUUID } from 'node:crypto'
import { type Json, stringifyJson } from '../base/json.js'
import { Random } from '../base/random.js'
import type { Bindings } from '../expr/program.js'
import { templateFor } from '../expr/programs.js'
import type { Contract } from '../model/contract.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { CONDITIONS, errorRuleFor, isCondition } from '../model/errors.js'
import type { Template } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import type { Reply } from '../server/exchange.js'
import { plainError, problem } from '../server/request/refuse.js'
import { render } from '../verify/exchange/templates.js'
import type { Refusal } from '../verify/exchange/verdict.js'
import { inPrismForm, type Violation } from './violation.js'

/** The error that part 7 gives for the first of a request's faults. Where it gives none, problem details. */
export async function statedError(
  contract: Contract,
  endpoint: Endpoint | undefined,
  faults: readonly Refusal[],
): Promise<Reply> {
  const name = faults[0]?.error ?? 'invalid'
  const condition = isCondition(name) ? name : 'invalid'
  const { errors } = (endpoint && contract.endpoints.find((other) => nameOf(other) === nameOf(endpoint))) ?? contract
  const rule = errorRuleFor(errors, condition)
  const stated = rule && ifStated(rule.status)
  const status = stated ?? CONDITIONS[condition].status
  const code = ifStated(rule?.code)
  const fields = faults.flatMap(({ error, path, why }) =>
    condition === 'invalid' && error === condition && path !== undefined ? [{ path, message: why }] : [],
  )
  const worded = await renderAlone(contract, rule?.message, {})
  const message = typeof worded === 'string' ? worded : `The request is refused, as ${faults[0]?.why}.`
  if (rule?.plainBody) return plainError(rule.plainBody, status, message)
  const template = stated === undefined ? undefined : (rule?.body ?? ifStated(errors.body))
  const value = await renderAlone(contract, template, {
    status,
    code,
    message,
    requestId: randomUUID(),
    input: null,
    fields,
  })
  if (value === undefined)
    return problem(
      status,
      message,
      { code, fields: fields.length > 0 ? fields : undefined },
      { 'Ninefold-Open': 'errors' },
    )
  return { status, headers: { 'Content-Type': errors.mediaType ?? 'application/json' }, body: stringifyJson(value) }
}

/** Renders a template. Returns undefined if it needs a record, the input or a caller, which only the service has. */
async function renderAlone(
  contract: Contract,
  template: Template | undefined,
  bindings: Bindings,
): Promise<Json | undefined> {
  if (!template) return undefined
  const program = templateFor(contract, template)
  if (['self', 'old', 'input', 'params', 'caller'].some((name) => program.uses(name) && !(name in bindings)))
    return undefined
  return render(contract, template, bindings, { now: Date.now(), random: Random.secure() })
}

/** The 500 that replaces a reply that breaks the contract. Its `type` and `validation` are as in Prism. */
export const brokenReply = (violations: readonly Violation[]): Reply =>
  problem(500, 'The service’s reply breaks the contract.', {
    type: 'https://stoplight.io/prism/errors#VIOLATIONS',
    validation: violations.map(inPrismForm),
  })
