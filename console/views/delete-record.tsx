import type { VNode } from 'preact'
import type { DeleteEffects } from '../shared.js'
import { useMock } from '../state/mock.js'
import { useAnswer } from '../state/use-answer.js'
import { counted } from '../text/format.js'
import { Question } from '../widgets/question.js'
import { Trouble } from '../widgets/trouble.js'

interface Props {
  readonly name: string
  /** The control that says what else the delete would do. */
  readonly effects: string
  readonly onYes: () => void
  readonly onClose: () => void
}

const listed = (counts: DeleteEffects['deleted']): string =>
  new Intl.ListFormat('en').format(counts.map(([resource, count]) => counted(count, `${resource} record`)))

/** Asks before a delete, and says which other records would go or change with it. */
export function DeleteQuestion({ name, effects, onYes, onClose }: Props): VNode {
  const { value, error } = useAnswer<DeleteEffects>(effects, useMock().pulse.records)
  const known = error === undefined ? value : undefined
  return (
    <Question title={`Delete ${name}?`} verb="Really delete" isDisabled={!known} onYes={onYes} onClose={onClose}>
      <Trouble error={error} />
      {known && known.deleted.length > 0 && <p class="note bad">This also deletes {listed(known.deleted)}.</p>}
      {known && known.changed.length > 0 && <p class="note open">This changes {listed(known.changed)}.</p>}
      {known && known.deleted.length + known.changed.length === 0 && <p>No other record is deleted or changed.</p>}
    </Question>
  )
}
