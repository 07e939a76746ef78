import type { ComponentChildren, VNode } from 'preact'

interface Props {
  readonly class?: string
  /** Is given the text of each named box. */
  readonly onSubmit: (text: (name: string) => string) => void
  readonly onInput?: () => void
  readonly children: ComponentChildren
}

export const Form = ({ onSubmit, ...rest }: Props): VNode => (
  <form
    {...rest}
    onSubmit={(event) => {
      event.preventDefault()
      const data = new FormData(event.currentTarget)
      onSubmit((name) => String(data.get(name) ?? '').trim())
    }}
  />
)
