// Judges the reply to one valid request for an operation.
import { send } from './http.js'
import { essence, isJson } from './operations.js'
import { showReply, showRequest } from './requests.js'
import { shapeOf } from './shapes.js'

const WRITES = ['POST', 'PUT', 'PATCH', 'DELETE']
const WITHOUT_BODY = [204, 205, 304]

const isFile = (schema) => shapeOf(schema).type === 'file' || shapeOf(schema).format === 'binary'

function bodyFault(contract, content, reply) {
  const declared = Object.entries(content)
  const sent = essence(reply.headers['content-type'])
  const [type, media] =
    declared.find(([name]) => essence(name) === sent) ?? declared.find(([name]) => isJson(name)) ?? []
  if (!isJson(type) || !media?.schema || isFile(media.schema)) return undefined
  return reply.json === undefined ? 'the body is not JSON' : contract.replyProblem(media.schema, reply.json)
}

/** A made-up id may name nothing, and a write may clash with an earlier one. */
const isFairRefusal = ({ method, pathParameters }, { status }) =>
  (status === 404 && pathParameters.length > 0) || (status === 409 && WRITES.includes(method))

export function replyFault(contract, operation, reply) {
  const declared = (status) => operation.successes.find((success) => success.status === status)
  const success = declared(String(reply.status)) ?? declared(`${String(reply.status)[0]}XX`)
  if (!success) return `not a declared success: ${showReply(reply)}`
  if (operation.method === 'HEAD' || WITHOUT_BODY.includes(reply.status)) return undefined
  const fault = bodyFault(contract, success.content, reply)
  return fault && `invalid ${reply.status} reply: ${fault}`
}

/** Resolves to `{ wrong }` with the request and the reason, or to `{ refused }`, which says if it was right by a 404 or 409. */
export async function judgeAnswer(url, contract, operation) {
  const { request } = operation
  const reply = await send(url, request.method, request.path, request).catch((error) => error)
  if (reply instanceof Error) return { wrong: `${showRequest(request)}: ${reply.message}` }
  if (isFairRefusal(operation, reply)) return { refused: true }
  const fault = replyFault(contract, operation, reply)
  return fault ? { wrong: `${showRequest(request)}: ${fault}` } : { refused: false }
}
