// The exchanges of a visit as HAR 1.2. As in a browser's file, the credential is in it.
import { STATUS_CODES } from 'node:http'

const pairs = (entries) => [...entries].map(([name, value]) => ({ name, value }))
const size = (text = '') => Buffer.byteLength(text)

const message = ({ headers, text }) => ({
  httpVersion: 'HTTP/1.1',
  cookies: [],
  headers: pairs(Object.entries(headers)),
  headersSize: -1,
  bodySize: size(text),
})

const entry = ({ request, reply, started, milliseconds }) => ({
  startedDateTime: started.toISOString(),
  time: milliseconds,
  request: {
    method: request.method,
    url: request.url,
    queryString: pairs(new URL(request.url).searchParams),
    ...message(request),
    ...(request.text !== undefined && { postData: { mimeType: request.headers['content-type'], text: request.text } }),
  },
  response: {
    status: reply.status,
    statusText: STATUS_CODES[reply.status],
    ...message(reply),
    content: { size: size(reply.text), mimeType: reply.headers['content-type'] ?? '', text: reply.text },
    redirectURL: reply.headers.location ?? '',
  },
  cache: {},
  timings: { send: 0, wait: milliseconds, receive: 0 },
})

export const har = (exchanges) => ({
  log: { version: '1.2', creator: { name: 'fidelity.js', version: '1' }, entries: exchanges.map(entry) },
})
