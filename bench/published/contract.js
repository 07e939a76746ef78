// Reads a contract and decides, before any request is sent, which of its operations are judged.
import { readDocument } from './document.js'
import { isJson, listOperations, template } from './operations.js'
import { buildRequest, Skip, skip } from './requests.js'
import { createSampler } from './samples.js'
import { createValidator } from './validator.js'

const route = ({ method, path }) => `${method} ${template(path).replace(/\/$/, '')}`

function requireJudgeable(operation, contract) {
  if (/[#?]/.test(operation.path)) skip('# or ? in the path')
  if (contract.operations.some((other) => other !== operation && other.route === operation.route)) skip('duplicate')
  if (operation.successes.length === 0) skip('no success declared')
  for (const { content } of operation.successes) {
    for (const [type, media] of Object.entries(content)) if (isJson(type)) contract.replyProblem(media?.schema, null)
  }
}

/** `judged` holds the operations that count, each with its `request`; `skipped` holds the others, each with its `reason`. */
export async function readContract(file) {
  const operations = listOperations(await readDocument(file)).map((operation) => ({
    ...operation,
    route: route(operation),
  }))
  const contract = {
    operations,
    templates: [...new Set(operations.map(({ path }) => template(path)))].map((path) => path.split('/')),
    samples: createSampler(createValidator('request'), 'request'),
    replyProblem: createValidator('reply'),
    judged: [],
    skipped: [],
  }
  for (const operation of operations) {
    try {
      requireJudgeable(operation, contract)
      contract.judged.push({ ...operation, request: buildRequest(contract, operation) })
    } catch (error) {
      contract.skipped.push({
        ...operation,
        reason: error instanceof Skip ? error.message : `unusable schema (${error.message.slice(0, 80)})`,
      })
    }
  }
  return contract
}
