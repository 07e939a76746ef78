import { type Json, type Place, parseJson, stringifyJson } from '../shared.js'

const TOKEN = 'ninefold token'

interface Problem {
  readonly detail?: string
  readonly fields?: readonly { readonly path: string; readonly message: string }[]
  readonly rule?: string
}

/** A control's refusal. Its status is 0 if the mock could not be reached. */
export class Refused extends Error {
  readonly fields: NonNullable<Problem['fields']>
  readonly at: Place | undefined

  constructor(
    readonly status: number,
    { detail, fields = [], rule = '' }: Problem,
  ) {
    super(detail)
    const [, file, line, column] = /^(.*):(\d+):(\d+)$/s.exec(rule) ?? []
    this.fields = fields
    this.at = file === undefined ? undefined : { file, line: Number(line), column: Number(column) }
  }
}

/** Kept for this tab only. */
export const keepToken = (token: string): void => sessionStorage.setItem(TOKEN, token)

export const hasToken = (): boolean => sessionStorage.getItem(TOKEN) !== null

type Query = Readonly<Record<string, string | number | undefined>>

export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`
}

/** Calls a control, named as `POST console/move?seq=1`, and gives its reply as it is. */
export async function call(control: string, body?: BodyInit): Promise<Response> {
  const [method, path] = control.split(' ')
  const token = sessionStorage.getItem(TOKEN)
  const headers = token === null ? undefined : { Authorization: `Bearer ${token}` }
  const response = await fetch(`/_ninefold/${path}`, { method, headers, body }).catch(() => {
    throw new Refused(0, { detail: 'The mock cannot be reached. Its terminal may say why.' })
  })
  if (response.ok) return response
  throw new Refused(response.status, await response.json().catch(() => ({ detail: response.statusText })))
}

/** As `call`, in JSON whose integers stay exact. */
export async function ask<T>(control: string, body?: Json): Promise<T> {
  const response = await call(control, body === undefined ? undefined : stringifyJson(body))
  return parseJson(await response.text()) as T
}
