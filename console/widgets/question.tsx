import type { ComponentChildren, VNode } from 'preact'
import { Dialog } from './dialog.js'
import { Form } from './form.js'

interface Props {
  readonly title: string
  /** The words on the button that says yes. */
  readonly verb: string
  readonly isDisabled?: boolean
  readonly onYes: () => void
  readonly onClose: () => void
  readonly children: ComponentChildren
}

/** Asks before something is lost. */
export const Question = ({ title, verb, isDisabled, onYes, onClose, children }: Props): VNode => (
  <Dialog title={title} onClose={onClose}>
    <Form
      class="padded stack question"
      onSubmit={() => {
        onClose()
        onYes()
      }}
    >
      {children}
      <button type="submit" class="primary" disabled={isDisabled}>
        {verb}
      </button>
    </Form>
  </Dialog>
)
