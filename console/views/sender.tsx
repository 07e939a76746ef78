import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { ChosenFile, Credentials, Example, ListedEndpoint, Request, Sent } from '../shared.js'
import { ask, withQuery } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { linkTo } from '../state/route.js'
import { useAnswer } from '../state/use-answer.js'
import { useKept } from '../state/use-kept.js'
import { copy } from '../text/clipboard.js'
import { asCurl } from '../text/curl.js'
import { type Draft, draftOf, requestOf } from '../text/request.js'
import { FileChooser } from '../widgets/file-chooser.js'
import { Form } from '../widgets/form.js'
import { Method } from '../widgets/labels.js'
import { Trouble } from '../widgets/trouble.js'
import { type Outcome, Reply } from './reply.js'

const MOST_ROWS = 16

/** An example of a request to one endpoint, to edit, send or copy. */
export function Sender({ endpoint: { name, method } }: { endpoint: ListedEndpoint }): VNode {
  const { caller, pulse, overview } = useMock()
  const control = (named: string): string => withQuery(named, { endpoint: name, caller })
  const [round, setRound] = useState(0)
  const { value: example, error: unmade } = useAnswer<Example>(control('GET console/example'), `${pulse.data} ${round}`)
  // The tab keeps what was typed, with any token in it, while other views are looked at.
  const [kept, keep] = useKept(`request ${overview.file} ${name}`, sessionStorage)
  const [outcome, setOutcome] = useState<Outcome>()
  const [isCommandOpen, setCommandOpen] = useState(false)
  const [files, setFiles] = useState<Readonly<Record<string, ChosenFile>>>({})
  const { run, busy, error, clear } = useAction()
  const shown = useRef<HTMLDivElement>(null)
  useEffect(() => {
    shown.current?.querySelector('[role=status]')?.scrollIntoView({ block: 'nearest' })
  }, [outcome])
  if (!example) return <Trouble error={unmade} />

  const draft: Draft = kept ? JSON.parse(kept) : draftOf(example.request)
  const credentials = control('POST console/credentials')
  const requestWith = (given: Credentials): Request => ({ ...requestOf(method, draft, given), files })
  const commandWith = (given: Credentials): string => asCurl(location.origin, requestWith(given))
  const send = async (): Promise<undefined> => {
    setOutcome(undefined)
    const sent = await ask<Sent>('POST console/send', requestWith(await ask(credentials)))
    setOutcome({ sent })
    if (sent.key) setOutcome({ sent, logged: await ask(withQuery('GET console/request', { key: sent.key })) })
  }
  const copyCommand = (): Promise<string> => copy(ask<Credentials>(credentials).then(commandWith)).then(() => 'Copied.')
  const box = (part: keyof Draft, label: string) => ({
    'aria-label': label,
    value: draft[part],
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      keep(JSON.stringify({ ...draft, [part]: currentTarget.value })),
  })
  const choose = (field: string, file: ChosenFile | undefined): void =>
    setFiles(({ [field]: _, ...others }) => (file ? { ...others, [field]: file } : others))
  const rowsFor = (text: string): number => Math.min(MOST_ROWS, text.split('\n').length)
  const renew = (): void => {
    keep('')
    setOutcome(undefined)
    clear()
    setRound(round + 1)
  }
  return (
    <>
      {!kept &&
        example.lacks.map((resource) => (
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
            <FileChooser
              id={`file-${field}`}
              types={types}
              isChosen={Object.hasOwn(files, field)}
              onChoose={(file) => choose(field, file)}
            />
          </div>
        ))}
        <footer>
          <span class="grows quiet">
            {kept && 'Edited · '}
            {caller ? `As ${caller}` : 'With no credential'}
          </span>
          <button type="button" class="bare" onClick={renew}>
            New example
          </button>
          <button type="button" class="bare" onClick={() => run(copyCommand)}>
            Copy as curl
          </button>
        </footer>
      </Form>
      <Trouble error={error} />
      <div ref={shown} hidden={!outcome}>
        {outcome && <Reply {...outcome} />}
      </div>
      <details onToggle={({ currentTarget }) => setCommandOpen(currentTarget.open)}>
        <summary>As curl</summary>
        {isCommandOpen && <Command credentials={credentials} commandWith={commandWith} />}
      </details>
    </>
  )
}

interface CommandProps {
  /** The control that gives the caller's credentials. */
  readonly credentials: string
  readonly commandWith: (credentials: Credentials) => string
}

/** The request as a `curl` command. Its token is made anew whenever a write, a reset or the clock may have ended it. */
function Command({ credentials, commandWith }: CommandProps): VNode {
  const { records, ahead } = useMock().pulse
  const { value, error } = useAnswer<Credentials>(credentials, `${records} ${ahead}`)
  return value && !error ? <pre class="code">{commandWith(value)}</pre> : <Trouble error={error} />
}
