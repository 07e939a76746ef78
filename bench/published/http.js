import { request } from 'node:http'

const parse = (text) => {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** One request, with the path sent exactly as given. `listenMs` ends a reply that streams. */
export function send(url, method, path, { headers = {}, body, listenMs } = {}) {
  return new Promise((done, fail) => {
    const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) }
    const outgoing = request(
      url,
      { method, path, headers: { ...length, ...headers }, agent: false, timeout: 15_000 },
      (reply) => {
        let text = ''
        const finish = () => done({ status: reply.statusCode, headers: reply.headers, text, json: parse(text) })
        reply
          .setEncoding('utf8')
          .on('data', (chunk) => (text += chunk))
          .on('close', finish)
          .on('error', finish)
        if (listenMs) setTimeout(() => outgoing.destroy(), listenMs).unref()
      },
    )
    outgoing
      .on('timeout', () => outgoing.destroy(new Error('no reply in 15 s')))
      .on('error', fail)
      .end(body)
  })
}
