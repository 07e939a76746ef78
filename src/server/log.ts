/** One answered request. It holds no query, header or body, since any of them may hold a secret. */
export interface RequestEntry {
  readonly kind: 'request'
  readonly time: number
  readonly id: string
  readonly method: string
  readonly path: string
  /** 0 if a mock's fault dropped the connection. */
  readonly status: number
  readonly milliseconds: number
  readonly caller?: string
  /** Why it was refused. */
  readonly reason?: string
  /** Where the rule that refused it stands, as `file:line:column`. */
  readonly rule?: string
  /** Where `mock` took the reply from. */
  readonly source?: string
}

/** Something that the person who runs the service should know. */
export interface NoticeEntry {
  readonly kind: 'notice' | 'warning' | 'error'
  readonly time: number
  readonly message: string
  /** The request that it is about. */
  readonly id?: string
  /** The stack trace. Present only for a fault in code, such as a handler's. */
  readonly stack?: string
}

export type LogEntry = RequestEntry | NoticeEntry

export type Log = (entry: LogEntry) => void

export function tell(
  log: Log,
  kind: NoticeEntry['kind'],
  message: string,
  more?: Pick<NoticeEntry, 'id' | 'stack'>,
): void {
  log({ kind, time: Date.now(), message, ...more })
}
