import { createHmac, timingSafeEqual } from 'node:crypto'
import { parseJson, type Scalar, stringifyJson } from '../base/json.js'
import type { Order, Place } from '../store/store.js'
import type { Context } from './context.js'

/** What a cursor is good for. It is signed with these, so it fits no other list, order or tenant. */
export interface CursorUse {
  readonly resource: string
  readonly order: readonly Order[]
}

const SEAL_BYTES = 12

const seal = ({ engine, tenant }: Context, use: CursorUse, content: Buffer): Buffer =>
  createHmac('sha256', engine.cursorSecret)
    .update(JSON.stringify([tenant, use.resource, use.order]))
    .update(content)
    .digest()
    .subarray(0, SEAL_BYTES)

export function writeCursor(context: Context, use: CursorUse, { seq, values }: Place): string {
  const content = Buffer.from(stringifyJson([seq, ...values]))
  return Buffer.concat([seal(context, use, content), content]).toString('base64url')
}

export function readCursor(context: Context, use: CursorUse, cursor: string): Place | undefined {
  const bytes = Buffer.from(cursor, 'base64url')
  const content = bytes.subarray(SEAL_BYTES)
  // Decoding skips stray characters, so the text itself is compared too.
  if (content.length === 0 || bytes.toString('base64url') !== cursor) return undefined
  if (!timingSafeEqual(bytes.subarray(0, SEAL_BYTES), seal(context, use, content))) return undefined
  const [seq, ...values] = parseJson(content.toString()) as [number, ...(Scalar | null)[]]
  return { seq, values }
}
