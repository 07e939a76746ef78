import type { VNode } from 'preact'

const MARKED = /(`[^`\n]+`|\*\*[^*\n]+\*\*|\[[^[\]\n]+\]\([^()\s]+\))/

function marked(piece: string): VNode {
  if (piece.startsWith('`')) return <code>{piece.slice(1, -1)}</code>
  if (piece.startsWith('*')) return <strong>{piece.slice(2, -2)}</strong>
  const [words, address] = piece.slice(1, -1).split('](')
  return <span title={address}>{words}</span>
}

/** A contract's own words, with Markdown's code and bold. A link is only its words, so the page leads nowhere else. */
export const Prose = ({ text = '' }: { text: string | undefined }): VNode => (
  <>{text.split(MARKED).map((piece, index) => (index % 2 === 0 ? piece : marked(piece)))}</>
)
