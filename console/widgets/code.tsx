import type { VNode } from 'preact'
import { type Json, parseJson, stringifyJson } from '../shared.js'

const TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.e+-]*|true|false|null)/i

/** Colour takes an element for each token, which a long text is not worth. */
const LONGEST_COLOURED = 50_000

export function JsonView({ value }: { value: Json }): VNode {
  const text = stringifyJson(value, 2)
  if (text.length > LONGEST_COLOURED) return <pre class="code">{text}</pre>
  const kindOf = (token: string): string => (token.endsWith(':') ? 'key' : token.startsWith('"') ? 'text' : 'literal')
  return (
    <pre class="code">
      {text.split(TOKEN).map((piece, index) => (index % 2 === 0 ? piece : <span class={kindOf(piece)}>{piece}</span>))}
    </pre>
  )
}

/** As JSON if that is what it is. */
export function BodyView({ body }: { body: string }): VNode {
  try {
    return <JsonView value={parseJson(body)} />
  } catch {
    return <pre class="code">{body}</pre>
  }
}
