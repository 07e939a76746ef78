import { codeOf, messageOf } from '../../base/failure.js'

/** The service gave no whole HTTP reply. */
export class NoReply extends Error {
  override readonly name: string = 'NoReply'

  constructor(
    message: string,
    readonly isTimeOut: boolean,
  ) {
    super(message)
  }
}

/** Words what any HTTP client may meet on its way to a service. */
export function connectionProblem(error: unknown): string {
  const code = codeOf(error)
  if (code === 'ECONNREFUSED') return 'the connection was refused'
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return 'the host’s name is not known'
  if (code === 'EPROTO') return 'it does not speak TLS; try http://'
  return messageOf(error).split('\n')[0] || (code ?? 'the connection failed')
}
