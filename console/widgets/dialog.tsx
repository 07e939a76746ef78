import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Icon } from './icon.js'

interface Props {
  readonly title: string
  /** At the side, in place of the middle. */
  readonly drawer?: boolean
  /** Asks for it to be closed, which its owner may refuse. */
  readonly onClose: () => void
  readonly children: ComponentChildren
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and gives it back afterwards. */
export function Dialog({ title, drawer, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const element = dialog.current
    element?.setAttribute('closedby', 'any')
    element?.showModal()
    return () => element?.close()
  }, [])
  return (
    <dialog
      ref={dialog}
      class={drawer ? 'drawer' : 'window'}
      aria-label={title}
      onCancel={(event) => {
        // A file chooser's own `cancel` bubbles up to here.
        if (!event.cancelable || event.target !== event.currentTarget) return
        event.preventDefault()
        onClose()
      }}
      onClose={({ currentTarget }) => {
        // The browser lets only one Escape in a row be cancelled.
        if (!currentTarget.isConnected) return
        currentTarget.showModal()
        onClose()
      }}
    >
      <header>
        <h2>{title}</h2>
        <button type="button" class="bare" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </header>
      {children}
    </dialog>
  )
}
