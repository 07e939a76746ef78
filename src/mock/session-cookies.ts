import type { Exchange, Reply } from '../server/exchange.js'
import type { Service } from '../server/service.js'
import { splitSetCookie } from '../wire/cookies.js'

/** Whether a request is a sign-in, by its path. */
export const isSignIn = ({ method, path }: Pick<Exchange, 'method' | 'path'>): boolean =>
  method === 'POST' && /\/(log[-_]?in|sign[-_]?in|sessions?|auth(enticate)?)\/?$/i.test(path)

/**
 * Gives a successful sign-in the cookies that the contract takes as credentials. A browser can send no other, so
 * without them an application could not use a mock that admits any credential.
 */
export function withSessionCookies({ engine, directory }: Service, exchange: Exchange, reply: Reply): Reply {
  if (reply.status >= 300 || !directory.admitsAll || !isSignIn(exchange)) return reply
  const given = splitSetCookie(reply.headers['Set-Cookie'] ?? exchange.replyHeaders['Set-Cookie'] ?? '')
  const added = engine.contract.authentication.schemes.flatMap((scheme) =>
    scheme.kind === 'API key' && scheme.in === 'cookie' && !given.some((one) => one.startsWith(`${scheme.parameter}=`))
      ? [`${scheme.parameter}=mock-session; Path=/; HttpOnly; SameSite=Lax`]
      : [],
  )
  return added.length === 0
    ? reply
    : { ...reply, headers: { ...reply.headers, 'Set-Cookie': [...given, ...added].join('\n') } }
}
