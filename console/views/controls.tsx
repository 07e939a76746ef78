import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { ask, call } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { baseName, counted, roughly, showDay, showTime } from '../text/format.js'
import { useNow } from '../widgets/clock.js'
import { Form } from '../widgets/form.js'
import { Question } from '../widgets/question.js'
import { Trouble } from '../widgets/trouble.js'
import { Faults } from './faults.js'

export const ControlsView = (): VNode => (
  <div class="page">
    <div class="pair">
      <Clock />
      <Data />
    </div>
    <Faults />
  </div>
)

function Clock(): VNode {
  const { ahead, due } = useMock().pulse
  const now = useNow()
  const { run, error } = useAction()
  const advance = (duration: string, said = duration): void =>
    run(() => ask('POST clock', { advance: duration }).then(() => `Moved the clock on by ${said}.`))
  const wait = due === undefined ? 0 : Math.ceil(due - now)
  return (
    <section class="card stack" aria-label="Clock">
      <h2>Clock</h2>
      <p>
        <span class="time">{showTime(now)}</span>{' '}
        <span class="quiet">
          {showDay(now)}, {ahead > 0 ? `${roughly(ahead)} ahead` : 'real time'}
        </span>
      </p>
      <Form class="row" onSubmit={(text) => advance(text('duration'))}>
        {['1 minute', '1 hour', '1 day'].map((duration) => (
          <button key={duration} type="button" data-repeats onClick={() => advance(duration)}>
            + {duration}
          </button>
        ))}
        <span class="duration">
          <input type="text" name="duration" aria-label="Duration" placeholder="31 minutes" size={4} required />
          <button type="submit">Advance</button>
        </span>
      </Form>
      {wait > 0 && (
        <p class="quiet">
          The next timed move or retry is in {roughly(wait)}.{' '}
          <button type="button" class="link" onClick={() => advance(`${wait + 1000} ms`, roughly(wait))}>
            Skip to it
          </button>
        </p>
      )}
      <Trouble error={error} />
    </section>
  )
}

/** What is about to be lost, and what loses it. */
interface Loss {
  readonly title: string
  readonly warning: string
  readonly verb: string
  readonly work: () => Promise<string>
}

function Data(): VNode {
  const { overview, counts } = useMock()
  const { run, error } = useAction()
  const [loss, setLoss] = useState<Loss>()
  const picker = useRef<HTMLInputElement>(null)
  const records = counted(
    counts.reduce((sum, { total }) => sum + total, 0),
    'record',
  )
  const save = async (): Promise<undefined> => {
    const href = URL.createObjectURL(await (await call('GET data?timers=true')).blob())
    const download = `${baseName(overview.file).replace(/\.\w+$/, '')}.data.json`
    Object.assign(document.createElement('a'), { href, download }).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
  }
  const load = (file: File): Loss => ({
    title: `Load ${file.name}?`,
    warning: `It takes the place of the ${records} here now. If any of it breaks the contract, nothing is changed.`,
    verb: 'Load',
    work: () => call('PUT data', file).then(() => `Loaded ${file.name}.`),
  })
  const reset: Loss = {
    title: 'Reset the mock?',
    warning:
      'The records and the clock go back to how they were at the start. Faults, requests and events are cleared.',
    verb: 'Reset',
    work: () => call('POST reset').then(() => 'Back to the start.'),
  }
  return (
    <section class="card stack" aria-label="Data">
      <h2>Data</h2>
      <p class="quiet">
        The store holds {records}. A saved file can be loaded here, or given to <code>--data</code>.
      </p>
      <div class="row">
        <button type="button" onClick={() => run(save)}>
          Save as JSON
        </button>
        <button type="button" onClick={() => picker.current?.click()}>
          Load from JSON…
        </button>
        <button type="button" class="danger" onClick={() => setLoss(reset)}>
          Reset…
        </button>
      </div>
      <input
        ref={picker}
        type="file"
        accept=".json"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0]
          if (file) setLoss(load(file))
          currentTarget.value = ''
        }}
      />
      <Trouble error={error} />
      {loss && (
        <Question title={loss.title} verb={loss.verb} onYes={() => run(loss.work)} onClose={() => setLoss(undefined)}>
          <p>{loss.warning}</p>
        </Question>
      )}
    </section>
  )
}
