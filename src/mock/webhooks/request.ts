import type { Json } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import { mainContent } from '../../expr/declared-bodies.js'
import type { Parameter } from '../../model/declared.js'
import type { Signature } from '../../model/events.js'
import { accepts } from '../../schema/accepts.js'
import { generate } from '../../schema/generate.js'
import type { GenerateOptions } from '../../schema/samples/maker.js'
import { signatureHeaders } from '../../server/events/signature.js'
import type { Headers } from '../../server/exchange.js'
import { encodeBody } from '../../wire/body.js'
import { encodeParameter } from '../../wire/parameters.js'
import type { Message } from './catalogue.js'
import type { Receiver } from './subscriptions.js'

/** A message with its body, ready for any receiver. */
export interface Raised {
  readonly id: string
  readonly time: number
  readonly message: Message
  /** The resource and the id of its record. */
  readonly about: string
  readonly body: Json | undefined
}

export interface Outgoing {
  readonly method: string
  readonly url: URL
  readonly headers: Headers
  readonly body: string | Buffer | undefined
}

/** The request that one receiver gets, with the headers and the required query parameters that the contract declares. */
export function requestFor(
  raised: Raised,
  { url, secret }: Receiver,
  stated: Signature | undefined,
  making: GenerateOptions,
): Outgoing {
  const { declared } = raised.message
  const content = mainContent(declared.body?.content) ?? { mediaType: 'application/json' }
  const encoded = raised.body === undefined ? undefined : encodeBody(raised.body, content)
  const address = new URL(url)
  const headers: Headers = encoded ? { 'content-type': encoded.contentType } : {}
  for (const parameter of declared.parameters) {
    const { name, required } = parameter
    const written = (): string => encodeParameter(parameter, parameterValue(parameter, raised, making))
    if (
      parameter.in === 'header' &&
      /^[\w-]+$/.test(name) &&
      !/^(?:content-.*|host|connection|transfer-encoding)$/i.test(name)
    )
      headers[name.toLowerCase()] = written()
        .replace(/[^ -~]+/g, ' ')
        .trim()
    else if (parameter.in === 'query' && required && !address.searchParams.has(name))
      address.search = [address.search.slice(1), written()].filter(Boolean).join('&')
  }
  const signed = signatureFor(headers, stated, secret, raised.id, String(encoded?.body ?? ''))
  // The last step of an operation's place in the document is its method.
  const method = String(declared.documentPath.at(-1)).toUpperCase()
  return { method, url: address, headers: { ...headers, ...signed }, body: encoded?.body }
}

function parameterValue({ name, schema, examples }: Parameter, { id, message }: Raised, making: GenerateOptions): Json {
  const plain = plainName(name)
  const seconds = Math.floor(Date.now() / 1000)
  const own = /(?:event(?:type|name)?|topic)$/.test(plain)
    ? [message.name]
    : /(?:webhook|event|delivery)id$/.test(plain)
      ? [id]
      : plain.endsWith('timestamp')
        ? [seconds, String(seconds)]
        : []
  const given = examples.map(({ value }) => value)
  const isOwnFirst = own[0] !== message.name || given.length === 0 || given.some((value) => /[.:/]/.test(String(value)))
  return (
    [...(isOwnFirst ? own : []), ...given].find((value) => accepts(schema, value)) ??
    generate(schema, { ...making, name })
  )
}

/** Signs a body as `x-ninefold` states, or by Standard Webhooks where the contract declares that standard's header. */
function signatureFor(
  declared: Headers,
  stated: Signature | undefined,
  secret: string | undefined,
  id: string,
  body: string,
): Headers {
  const signature = stated ?? ('webhook-signature' in declared ? ({ kind: 'Standard Webhooks' } as const) : undefined)
  const signed = Object.entries(signatureHeaders(signature, secret, id, body))
  return Object.fromEntries(signed.map(([name, value]) => [name.toLowerCase(), value]))
}
