import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'

interface Props {
  /** Above the list. */
  readonly tools: ComponentChildren
  readonly list: ComponentChildren
  /** Names what is chosen in the list, if anything is. */
  readonly chosen: string | undefined
  /** The list with nothing chosen. A narrow window shows one side at a time. */
  readonly back: string
  readonly children: ComponentChildren
}

/** A list, and beside it the details of one of its rows. */
export function Split({ tools, list, chosen, back, children }: Props): VNode {
  const split = useRef<HTMLDivElement>(null)
  useEffect(() => {
    split.current?.querySelector('[data-row][aria-current]')?.scrollIntoView({ block: 'nearest' })
    split.current?.lastElementChild?.scrollTo(0, 0)
  }, [chosen])
  return (
    <div ref={split} class={chosen === undefined ? 'split' : 'split chosen'}>
      <div class="side" data-rows>
        <div class="tools">{tools}</div>
        <div class="list">{list}</div>
      </div>
      <div class="detail">
        <a class="back" href={back}>
          ← Back to the list
        </a>
        {children}
      </div>
    </div>
  )
}
