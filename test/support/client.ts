import { request } from 'node:http'

function parsed(text) {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** One request, with the path sent exactly as given. `listenMs` ends a reply that streams. */
export function send(url, line, { headers = {}, json, form, body, listenMs } = {}) {
  const [method, path] = line.split(/ (.*)/)
  const [type, content] =
    json !== undefined
      ? ['application/json', JSON.stringify(json)]
      : form !== undefined
        ? ['application/x-www-form-urlencoded', String(new URLSearchParams(form))]
        : [undefined, body]
  const given = [
    ['content-type', type],
    ['content-length', content && Buffer.byteLength(content)],
    ...Object.entries(headers),
  ]
  const merged = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]))
  const sent = Object.fromEntries(Object.entries(merged).filter(([, value]) => value != null && value !== ''))
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, path, headers: sent, agent: false }, (reply) => {
      let text = ''
      const finish = () => resolve({ status: reply.statusCode, headers: reply.headers, text, json: parsed(text) })
      reply.setEncoding('utf8').on('close', finish).on('error', finish)
      reply.on('data', (chunk) => {
        text += chunk
      })
      if (listenMs) setTimeout(() => outgoing.destroy(), listenMs).unref()
    })
    outgoing.on('error', reject).end(content)
  })
}

/** `client('POST /things', body, options)`. A body is JSON, or a form if `as` says so. `with` adds headers. */
export function clientFor(url, { headers = {}, as = 'json' } = {}) {
  const client = (line, body, options = {}) =>
    send(url, line, { [as]: body, ...options, headers: { ...headers, ...options.headers } })
  client.with = (more) => clientFor(url, { headers: { ...headers, ...more }, as })
  return client
}

export const bearer = (token) => ({ authorization: `Bearer ${token}` })

export const basic = (id, secret) => ({ authorization: `Basic ${Buffer.from(`${id}:${secret}`).toString('base64')}` })

export const eventsIn = (text) =>
  text.split('\n\n').flatMap((block) => {
    const fields = Object.fromEntries([...block.matchAll(/^(\w+): ?(.*)$/gm)].map(([, name, value]) => [name, value]))
    return fields.data ? [{ ...fields, data: JSON.parse(fields.data) }] : []
  })
