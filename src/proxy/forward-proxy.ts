import type { Agent } from 'node:http'
import { unescape as decodeLeniently } from 'node:querystring'
import { showDuration } from '../base/quantity.js'
import { NoReply } from '../verify/http/no-reply.js'
import type { Header } from '../wire/raw-headers.js'

// A forward proxy stands between this proxy and the service. It is given a request to an http service whole, and is
// asked for a tunnel to an https one.

/** The header for the credentials in a forward proxy's URL, if it has any. */
export function authorizationFor({ username, password }: URL): Header[] {
  const pair = Buffer.from(`${decodeLeniently(username)}:${decodeLeniently(password)}`)
  return username || password ? [['Proxy-Authorization', `Basic ${pair.toString('base64')}`]] : []
}

/** An agent that makes each connection through a tunnel. */
export async function tunnellingAgent(via: URL, timeOut: number): Promise<Agent> {
  const agent = new (await import('https-proxy-agent')).HttpsProxyAgent(via)
  const connect = agent.connect.bind(agent)
  // A request's own time limit starts only once it has a connection.
  agent.connect = (request, options) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new NoReply(`it was silent for ${showDuration(timeOut)}`, true)), timeOut)
      void connect(request, options)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer))
    })
  return agent
}
