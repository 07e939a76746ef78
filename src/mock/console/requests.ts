import { messageOf } from '../../base/failure.js'
import { Refusal } from '../../engine/refusal.js'
import type { Mock } from '../mock.js'
import { excerptAt, LINES_AROUND } from './excerpt.js'
import type { OpenedRequest, RequestRow } from './protocol.js'

export const listedRequests = ({ journal }: Mock): RequestRow[] =>
  journal.since(0).map(({ key, listed, query }) => ({ ...listed, key, query: query() }))

export function openRequest({ journal, definition }: Mock, key: string): OpenedRequest {
  const entry = journal.since(0).find((each) => each.key === key)
  if (!entry)
    throw new Refusal(
      'not found',
      'This request is no longer in the log, which a reset or a restart empties. Choose another from the list.',
    )
  const { at, refusal, sources } = entry
  return {
    ...entry.logged(),
    refusedBy: at && {
      line: excerptAt(sources, at, 0),
      around: excerptAt(sources, at, LINES_AROUND),
      isEdited: sources.get(at.file) !== definition.stated.sources.get(at.file),
    },
    cause: refusal && causeOf(refusal),
  }
}

function causeOf({ cause, details }: Refusal): string | undefined {
  if (details.isHidden) return `The ${details.resource} exists, but its Visible if hides it from this caller.`
  return cause === undefined ? undefined : messageOf(cause)
}
