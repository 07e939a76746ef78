import type { VNode } from 'preact'
import type { OpenedRequest, Sent } from '../shared.js'
import { saveFile } from '../text/files.js'
import { BodyView } from '../widgets/code.js'
import { Badge, Facts, Status } from '../widgets/labels.js'
import { Refusal } from './requests.js'

/** What came of a request that the page sent, and its entry in the log. */
export interface Outcome {
  readonly sent: Sent
  readonly logged?: OpenedRequest
}

export function Reply({ sent: { reply, file, milliseconds }, logged }: Outcome): VNode {
  if (!reply)
    return (
      <p class="note bad" role="status">
        The connection was dropped, with no reply.
      </p>
    )
  return (
    <section class="stack" aria-label="Reply">
      <div class="outcome" role="status">
        <strong>Reply</strong> <Status status={reply.status} /> {logged?.source && <Badge word={logged.source} />}{' '}
        <small>{milliseconds} ms</small>
      </div>
      {logged && <Refusal {...logged} />}
      {file && (
        <div>
          <button type="button" onClick={() => saveFile(file.name, file.base64)}>
            Download {file.name}
          </button>
        </div>
      )}
      {reply.body && <BodyView body={reply.body} />}
      <details>
        <summary>Headers of the reply</summary>
        <Facts pairs={reply.headers} />
      </details>
    </section>
  )
}
