import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { DeclaredWebhooks } from '../shared.js'
import { ask } from '../state/controls.js'
import { useAction } from '../state/mock.js'
import { mayLeave, useUnsaved } from '../state/unsaved.js'
import { Dialog } from '../widgets/dialog.js'
import { Form } from '../widgets/form.js'
import { Trouble } from '../widgets/trouble.js'

interface Props {
  readonly declared: DeclaredWebhooks
  readonly onClose: () => void
}

/** Sends one of the webhooks or callbacks that the contract declares. */
export function SendWebhook({ declared: { urls, webhooks }, onClose }: Props): VNode {
  const { run, error, busy } = useAction()
  const [isTyped, setTyped] = useState(false)
  useUnsaved(isTyped)
  const send = (text: (name: string) => string): void =>
    run(async () => {
      const name = text('name')
      const demand = { name, url: text('url') || undefined, id: text('id') || undefined }
      const deliveries = await ask<{ state: string }[]>('POST webhooks/send', demand)
      onClose()
      return `${name}: ${[...new Set(deliveries.map(({ state }) => state))].join(', ')}.`
    })
  return (
    <Dialog title="Send a webhook" onClose={() => mayLeave() && onClose()}>
      <Form class="padded stack labelled" onSubmit={send} onInput={() => setTyped(true)}>
        <label>
          Webhook
          <select name="name">
            {webhooks.map(({ name, when }) => (
              <option key={`${name} ${when}`} value={name}>
                {when.length > 0 ? `${name} (${when.join(', ')})` : name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Address
          <input type="url" name="url" placeholder={urls.join(', ') || 'Each subscription that wants it'} />
        </label>
        <label>
          Record’s id
          <input type="text" name="id" placeholder="The newest record" autocomplete="off" />
        </label>
        <Trouble error={error} />
        <button type="submit" class="primary" disabled={busy}>
          Send
        </button>
      </Form>
    </Dialog>
  )
}
