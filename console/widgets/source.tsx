import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Excerpt, Place } from '../shared.js'
import { withQuery } from '../state/controls.js'
import { useAnswer } from '../state/use-answer.js'
import { baseName } from '../text/format.js'
import { Dialog } from './dialog.js'

export const showPlace = ({ file, line }: Place): string => `${baseName(file)}:${line}`

/** Lines of the contract, with the place marked. */
function Lines({ excerpt: { at, lines } }: { excerpt: Excerpt }): VNode | null {
  if (lines.length === 0) return null
  return (
    <pre class="lines">
      {lines.map(({ number, pieces: [before, marked, after] }) => (
        <span key={number} class={number === at.line && lines.length > 1 ? 'line here' : 'line'} data-number={number}>
          {before}
          {marked && <mark>{marked}</mark>}
          {after}
        </span>
      ))}
    </pre>
  )
}

/** The cells of a row of a Markdown table, each with where it starts and ends. */
const cellsOf = (row: string): { text: string; start: number; end: number }[] =>
  [...row.matchAll(/\|((?:\\.|`[^`]*`|[^|])*)(?=\|)/g)].map(({ 0: whole, 1: text = '', index }) => ({
    text: text.trim().replaceAll('`', ''),
    start: index,
    end: index + whole.length,
  }))

/** One line of the contract. A row of a table is often too wide to read, so only its filled cells are shown. */
export function Rule({ excerpt }: { excerpt: Excerpt }): VNode | null {
  const [heading = '', row = ''] = excerpt.lines.map(({ pieces }) => pieces.join(''))
  const [names, cells] = [cellsOf(heading), cellsOf(row)]
  if (cells.length === 0 || cells.length !== names.length) return <Lines excerpt={excerpt} />
  const { column } = excerpt.at
  const isWhole = !excerpt.lines[1]?.pieces[1] || column === 1
  return (
    <dl class="cells">
      {cells.map(({ text, start, end }, index) => {
        const isMarked = !isWhole && start < column && column <= end
        return (
          (text !== '' || isMarked) && (
            <div key={start} class={isMarked ? 'here' : undefined}>
              <dt>{names[index]?.text}</dt>
              <dd>{text}</dd>
            </div>
          )
        )
      })}
    </dl>
  )
}

interface PlaceProps {
  readonly at: Place
  /** The lines around it as they once were, and whether the file has been edited since. */
  readonly kept?: { readonly around: Excerpt; readonly isEdited: boolean }
}

/** Names a place in the contract, and shows what is written around it. */
export function PlaceButton({ at, kept }: PlaceProps): VNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <button type="button" class="place" title={at.file} onClick={() => setOpen(true)}>
        {showPlace(at)}
      </button>
      {isOpen && (
        <Dialog title={`${at.file}:${at.line}`} onClose={() => setOpen(false)}>
          {kept?.isEdited && <p class="padded quiet">The file has been edited since. This is how it was then.</p>}
          {kept ? <Surroundings excerpt={kept.around} /> : <PresentSurroundings at={at} />}
        </Dialog>
      )}
    </>
  )
}

function PresentSurroundings({ at: { file, line } }: { at: Place }): VNode | null {
  const { value } = useAnswer<Excerpt>(withQuery('GET console/excerpt', { file, line }))
  return value ? <Surroundings excerpt={value} /> : null
}

const Surroundings = ({ excerpt }: { excerpt: Excerpt }): VNode =>
  excerpt.lines.length > 0 ? (
    <Lines excerpt={excerpt} />
  ) : (
    <p class="padded quiet">This was inferred, so it is in no file. “ninefold draft” prints all that is.</p>
  )
