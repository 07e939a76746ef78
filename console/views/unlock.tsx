import type { VNode } from 'preact'
import { hasToken, keepToken } from '../state/controls.js'
import { Form } from '../widgets/form.js'

export function Unlock({ onToken }: { onToken: () => void }): VNode {
  return (
    <Form
      class="card unlock"
      onSubmit={(text) => {
        keepToken(text('token'))
        onToken()
      }}
    >
      <h1>This console needs a token</h1>
      <p class="quiet">
        It is the one that <code>ninefold mock</code> printed at its start, or was given with{' '}
        <code>--control-token</code>.
      </p>
      <input name="token" type="password" aria-label="Token" autocomplete="off" pattern="[ -~]+" required autofocus />
      {hasToken() && (
        <p class="note bad" role="alert">
          That is not this mock’s token.
        </p>
      )}
      <button type="submit" class="primary">
        Open
      </button>
    </Form>
  )
}
