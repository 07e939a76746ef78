import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { ChosenFile, Credentials, Example, ListedEndpoint, OpenedRequest, Sent } from '../shared.js'
import { ask, withQuery } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { linkTo } from '../state/route.js'
import { useAnswer } from '../state/use-answer.js'
import { copy } from '../text/clipboard.js'
import { saveFile } from '../text/files.js'
import { asCurl, type Draft, draftOf, requestOf } from '../text/request.js'
import { BodyView } from '../widgets/code.js'
import { FileChooser } from '../widgets/file-chooser.js'
import { Form } from '../widgets/form.js'
import { Badge, Facts, Method, Status } from '../widgets/labels.js'
import { Trouble } from '../widgets/trouble.js'
import { Refusal } from './requests.js'

const MOST_ROWS = 16

/** An example of a request to one endpoint, to edit, send or copy. */
export function Sender({ endpoint: { name, method } }: { endpoint: ListedEndpoint }): VNode {
  const { caller, pulse } = useMock()
  const control = (named: string): string => withQuery(named, { endpoint: name, caller })
  const [round, setRound] = useState(0)
  const { value: example, error: unmade } = useAnswer<Example>(
    control('GET console/example'),
    `${pulse.contract} ${round}`,
  )
  const { value: credentials } = useAnswer<Credentials>(
    control('POST console/credentials'),
    `${pulse.contract} ${pulse.ahead}`,
  )
  const [edits, setEdits] = useState<Partial<Draft>>({})
  const [outcome, setOutcome] = useState<{ sent: Sent; logged?: OpenedRequest }>()
  const [files, setFiles] = useState<Readonly<Record<string, ChosenFile>>>({})
  const { run, busy, error } = useAction()
  const shown = useRef<HTMLDivElement>(null)
  useEffect(() => {
    shown.current?.querySelector('[role=status]')?.scrollIntoView({ block: 'nearest' })
  }, [outcome])
  if (!example || !credentials) return <Trouble error={unmade} />

  const draft = { ...draftOf(example.request), ...edits }
  const send = async (): Promise<undefined> => {
    // A token may have ended since the example was made.
    const fresh = await ask<Credentials>(control('POST console/credentials'))
    const sent = await ask<Sent>('POST console/send', { ...requestOf(method, draft, fresh), files })
    const { number } = sent
    setOutcome({ sent, logged: number ? await ask(withQuery('GET console/request', { number })) : undefined })
  }
  const box = (part: keyof Draft, label: string) => ({
    'aria-label': label,
    value: draft[part],
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setEdits({ ...edits, [part]: currentTarget.value }),
  })
  const curl = asCurl(location.origin, { ...requestOf(method, draft, credentials), files })
  const choose = (field: string, file: ChosenFile | undefined): void =>
    setFiles(({ [field]: _, ...others }) => (file ? { ...others, [field]: file } : others))
  const rowsFor = (text: string): number => Math.min(MOST_ROWS, text.split('\n').length)
  const renew = (): void => {
    setEdits({})
    setRound(round + 1)
  }
  return (
    <>
      {example.lacks.map((resource) => (
        <p key={resource} class="note open">
          This caller has no {resource} that fits here yet, so its id here is made up.{' '}
          <a href={linkTo('records', { resource, open: 'new' })}>Create one</a>
        </p>
      ))}
      <Form class="sender" onSubmit={() => run(send)}>
        <div class="address">
          <Method method={method} />
          <input type="text" {...box('target', 'Path and query')} />
          <button type="submit" class="primary" aria-busy={busy}>
            Send
          </button>
        </div>
        <textarea
          {...box('headers', 'Headers')}
          rows={rowsFor(draft.headers)}
          placeholder="Headers, one on each line"
        />
        {(example.request.body !== undefined || !['GET', 'HEAD'].includes(method)) && (
          <textarea {...box('body', 'Body')} rows={rowsFor(draft.body)} placeholder="No body" />
        )}
        {example.files?.map(({ name: field, types }) => (
          <div key={field} class="field">
            <label for={`file-${field}`}>{field}</label>
            <FileChooser id={`file-${field}`} types={types} onChoose={(file) => choose(field, file)} />
          </div>
        ))}
        <footer>
          <span class="grows quiet">{caller ? `As ${caller}` : 'With no credential'}</span>
          <button type="button" class="bare" onClick={renew}>
            New example
          </button>
          <button type="button" class="bare" onClick={() => run(() => copy(curl).then(() => 'Copied.'))}>
            Copy as curl
          </button>
        </footer>
      </Form>
      <Trouble error={error} />
      <div ref={shown} hidden={!outcome}>
        {outcome && <Reply {...outcome} />}
      </div>
      <details>
        <summary>As curl</summary>
        <pre class="code">{curl}</pre>
      </details>
    </>
  )
}

function Reply({ sent: { reply, file, milliseconds }, logged }: { sent: Sent; logged?: OpenedRequest }): VNode {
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
