import type { VNode } from 'preact'
import { messageOf } from '../shared.js'
import { Refused } from '../state/controls.js'
import { PlaceButton } from './source.js'

/** Why something could not be done, if it could not. */
export function Trouble({ error }: { error: unknown }): VNode | null {
  if (error === undefined) return null
  return (
    <div class="note bad" role="alert">
      {messageOf(error)} {error instanceof Refused && error.at && <PlaceButton at={error.at} />}
    </div>
  )
}
