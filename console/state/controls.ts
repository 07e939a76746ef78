import { type Json, type Place, parseJson, stringifyJson } from '../shared.js'

const TOKEN = 'ninefold token'

interface Problem {
  readonly type?: string
  readonly detail?: string
  readonly fields?: readonly { readonly path: string; readonly message: string }[]
  readonly rule?: string
}

/** A control's refusal. Its status is 0 if the mock could not be reached. */
export class Refused extends Error {
  readonly fields: NonNullable<Problem['fields']>
  readonly at: Place | undefined
  /** Whether the mock itself refused. Otherwise it is down, or something else answered in its place. */
  readonly isFinal: boolean

  constructor(
    readonly status: number,
    { type, detail, fields = [], rule = '' }: Problem,
  ) {
    super(detail)
    const [, file, line, column] = /^(.*):(\d+):(\d+)$/s.exec(rule) ?? []
    this.fields = fields
    this.isFinal = type !== undefined && status < 500
    this.at = file === undefined ? undefined : { file, line: Number(line), column: Number(column) }
  }
}

/** Kept for this tab only. */
export const keepToken = (token: string): void => sessionStorage.setItem(TOKEN, token)

export const hasToken = (): boolean => sessionStorage.getItem(TOKEN) !== null

export type Query = Readonly<Record<string, string | number | undefined>>

export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`
}

/** Calls a control, named as `POST console/move?resource=Order&id=1`, and gives its reply as it is. */
export async function call(control: string, body?: BodyInit): Promise<Response> {
  const [method, path] = control.split(' ')
  const token = sessionStorage.getItem(TOKEN)
  const headers = token === null ? undefined : { Authorization: `Bearer ${token}` }
  const response = await fetch(`/_ninefold/${path}`, { method, headers, body }).catch(() => {
    throw new Refused(0, { detail: 'The mock cannot be reached. Its terminal may say why.' })
  })
  if (response.ok) return response
  const detail = `This address answered ${response.status}, and not as a mock does. Check that the mock is running here.`
  throw new Refused(response.status, { detail, ...(await response.json().catch(() => undefined)) })
}

/** As `call`, in JSON whose integers stay exact. */
export async function ask<T>(control: string, body?: Json): Promise<T> {
  const response = await call(control, body === undefined ? undefined : stringifyJson(body))
  return parseJson(await response.text()) as T
}
