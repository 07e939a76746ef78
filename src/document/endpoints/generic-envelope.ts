import type { Json } from '../../base/json.js'
import { type Claim, stated } from '../claim.js'
import type { Document } from '../document.js'

const GENERIC_TYPE = /\b(?:type|interface) \w+<T> (?:= )?\{([^{}]{1,300})\}/g
const MEMBER = /(\w+): (T|true)(?= *(?:[;,\n]|$))/g

/** The envelope that a generic type declares, as `type Ok<T> = { ok: true; result: T }` does, with `hole` for its record. */
export function genericEnvelope({ general }: Document, hole: string): Claim<Json> | undefined {
  for (const block of general.filter(({ kind }) => kind === 'code'))
    for (const [text, body = ''] of block.text.slice(0, 20_000).matchAll(GENERIC_TYPE)) {
      const members = [...body.matchAll(MEMBER)].map(
        ([, name = '', type]) => [name, type === 'T' ? hole : true] as const,
      )
      if (members.some(([, value]) => value === hole))
        return stated(Object.fromEntries(members), { text, line: block.line })
    }
  return undefined
}
