import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { type Json, type OpenedRecord, parseJson, stringifyJson } from '../shared.js'
import { useUnsaved } from '../state/unsaved.js'
import { Countdown } from '../widgets/clock.js'
import { Form } from '../widgets/form.js'

interface Props {
  readonly opened: OpenedRecord
  /** Whether the panel shows an edit, which a move would not see. */
  readonly isEdited: boolean
  readonly onMove: (name: string, input: () => Json) => void
}

/** The moves that a record's state allows. One that takes input first shows a box for it. */
export function Moves({ opened: { moves, due }, isEdited, onMove }: Props): VNode {
  const [asking, setAsking] = useState<{ move: string; text: string; isTyped?: boolean }>()
  useUnsaved(asking?.isTyped === true)
  const choices = moves.flatMap((each) =>
    each.move === 'update' ? each.to.map((to) => ({ ...each, to: [to] })) : each,
  )
  return (
    <fieldset class="moves" aria-label="Moves" disabled={isEdited}>
      {choices.map(({ move, to, input }) => (
        <button
          key={move + to}
          type="button"
          aria-expanded={input === undefined ? undefined : asking?.move === move}
          onClick={() => {
            if (input === undefined) onMove(move, () => (move === 'update' ? to.join() : {}))
            else if (asking?.move !== move) setAsking({ move, text: stringifyJson(input, 2) })
          }}
        >
          {move}
          {input !== undefined && '…'} <small>→ {to.join(' or ')}</small>
        </button>
      ))}
      {isEdited && <span class="quiet">Save or undo the edit first.</span>}
      {due !== undefined && (
        <small>
          A timed move is due <Countdown to={due} />.
        </small>
      )}
      {asking && (
        <Form class="stack" onSubmit={() => onMove(asking.move, () => parseJson(asking.text))}>
          <textarea
            aria-label={`Input of ${asking.move}`}
            rows={Math.min(8, asking.text.split('\n').length)}
            spellcheck={false}
            value={asking.text}
            onInput={({ currentTarget }) => setAsking({ ...asking, text: currentTarget.value, isTyped: true })}
          />
          <button type="submit" class="primary">
            Make the move
          </button>
        </Form>
      )}
    </fieldset>
  )
}
