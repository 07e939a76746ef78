import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/**
 * A webhook receiver that lasts as long as the test. It keeps every delivery, and answers 500 to the next `failures`.
 * `answer` takes over the reply.
 */
export async function startReceiver(answer) {
  const receiver = { deliveries: [], failures: 0 }
  const server = createServer(async (request, reply) => {
    const body = await text(request).catch(() => undefined)
    if (body === undefined) return
    const accepted = receiver.failures === 0
    if (!accepted) receiver.failures--
    receiver.deliveries.push({
      path: request.url,
      headers: request.headers,
      text: body,
      json: JSON.parse(body),
      accepted,
    })
    if (answer) answer(request, reply)
    else reply.writeHead(accepted ? 204 : 500).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return Object.assign(receiver, { port: server.address().port, url: `http://127.0.0.1:${server.address().port}` })
}
