import type { VNode } from 'preact'
import type { Overview, ShownDiagnostic, ShownNote, ShownPart, Some } from '../shared.js'
import { useMock } from '../state/mock.js'
import { linkTo, type Route, shiftTo } from '../state/route.js'
import { counted } from '../text/format.js'
import { Dialog } from '../widgets/dialog.js'
import { Badge, More, toneOf } from '../widgets/labels.js'
import { Prose } from '../widgets/prose.js'
import { PlaceButton, Rule, showPlace } from '../widgets/source.js'

const FACTS_ON_A_CARD = 6

const MEANINGS: Record<ShownPart['state'], string> = {
  stated: 'The contract states this, and the service enforces it.',
  inferred: 'The contract leaves this open. The mock guesses it from what the contract does say; serve does not.',
  open: 'The contract does not say. Nothing is enforced.',
  unread: 'There is prose here, but no table. Nothing is enforced.',
  none: 'The service has no such thing.',
}

export function ContractView({ params }: Pick<Route, 'params'>): VNode {
  const { overview } = useMock()
  const { parts, diagnostics, failedReload } = overview
  const opened = parts.find(({ name }) => name === params.part)
  return (
    <div class="page">
      {failedReload && <FailedReload {...failedReload} />}
      <Summary {...overview} />
      <div class="parts">
        {parts.map((part) => (
          <PartCard key={part.name} {...part} />
        ))}
      </div>
      {diagnostics.total > 0 && (
        <section class="card" aria-label="Warnings">
          <h2>{counted(diagnostics.total, 'warning')}</h2>
          <Diagnostics diagnostics={diagnostics} />
        </section>
      )}
      {opened && (
        <Dialog drawer title={`${opened.number}. ${opened.title}`} onClose={() => shiftTo(linkTo('contract'))}>
          <PartDetails {...opened} />
        </Dialog>
      )}
    </div>
  )
}

function Summary({ title, basePath, parts, endpoints }: Overview): VNode {
  const open = parts.reduce((sum, part) => sum + part.open.total, 0)
  return (
    <div class="summary">
      <div>
        <h2>{title}</h2>
        <p class="quiet">
          Running at <code>{location.origin + basePath}</code>.{' '}
          {open === 0 ? 'Nothing is left open.' : `${counted(open, 'point')} left open.`}
        </p>
      </div>
      {(['stated', 'inferred', 'open'] as const).map((status) => {
        const count = endpoints.filter((endpoint) => endpoint.status === status).length
        return (
          count > 0 && (
            <a key={status} class={`badge ${toneOf(status)}`} href={linkTo('endpoints', { status })}>
              {counted(count, 'endpoint')} {status}
            </a>
          )
        )
      })}
    </div>
  )
}

function PartCard({ number, name, title, state, prose, facts, open, inferred, notUnderstood }: ShownPart): VNode {
  const hidden = facts.total - FACTS_ON_A_CARD
  const words = state === 'stated' ? prose : state === 'none' ? MEANINGS.none : open.shown[0]?.message
  return (
    <a class="card part" data-state={state} href={linkTo('contract', { part: name })}>
      <header>
        <span class="number">{number}</span>
        <h3>{title}</h3>
        <Badge word={state} />
      </header>
      {facts.total === 0 ? (
        <p class="words">
          <Prose text={words} />
        </p>
      ) : (
        <Chips texts={[...facts.shown.slice(0, FACTS_ON_A_CARD), ...(hidden > 0 ? [`+${hidden}`] : [])]} />
      )}
      <footer>
        {inferred.total > 0 && <span class="guess">{inferred.total} inferred</span>}
        {open.total > 0 && state !== 'open' && <span class="open">{counted(open.total, 'open point')}</span>}
        {notUnderstood.total > 0 && <span class="open">{notUnderstood.total} not understood</span>}
      </footer>
    </a>
  )
}

const Chips = ({ texts }: { texts: readonly string[] }): VNode => (
  <ul class="chips">
    {texts.map((text) => (
      <li key={text}>{text}</li>
    ))}
  </ul>
)

function PartDetails({ state, prose, facts, open, inferred, readings, notUnderstood, at }: ShownPart): VNode {
  return (
    <div class="padded stack">
      <div>
        <Badge word={state} /> {MEANINGS[state]} {at && <PlaceButton at={at} />}
      </div>
      {prose && (
        <p class="prose">
          <Prose text={prose} />
        </p>
      )}
      {facts.total > 0 && <Chips texts={facts.shown} />}
      <More of={facts} />
      <Notes title="Not understood, so not enforced" notes={notUnderstood} tone="open" />
      {open.total > 0 && <h3>Open</h3>}
      {open.shown.map(({ message, hint, at: place }) => (
        <div class="note open">
          <div>
            {message} {place && <PlaceButton at={place} />}
          </div>
          <Hint text={hint} />
        </div>
      ))}
      <More of={open} />
      {inferred.total > 0 && <h3>Inferred, and why</h3>}
      {inferred.shown.map(({ about, evidence }) => (
        <div class="note guess">
          <strong class="mono">{about}</strong>
          <p>{evidence.join(' ')}</p>
        </div>
      ))}
      <More of={inferred} />
      <Notes title="Read from the document" notes={readings} />
    </div>
  )
}

const Notes = ({ title, notes, tone = 'plain' }: { title: string; notes: Some<ShownNote>; tone?: string }): VNode => (
  <>
    {notes.total > 0 && <h3>{title}</h3>}
    {notes.shown.map(({ said, quote, at }) => (
      <div class={`note ${tone}`}>
        {said && <div>{said}</div>}
        <div class="quiet">
          {quote && <q>{quote}</q>} {at && <PlaceButton at={at} />}
        </div>
      </div>
    ))}
    <More of={notes} />
  </>
)

/** A sentence, and perhaps below it what to write, which must keep its lines. */
function Hint({ text }: { text: string }): VNode {
  const [sentence, ...sample] = text.split('\n')
  return (
    <div class="hint quiet">
      {sentence}
      {sample.length > 0 && <pre class="scrolls">{sample.join('\n')}</pre>}
    </div>
  )
}

const FailedReload = ({ message, diagnostics }: NonNullable<Overview['failedReload']>): VNode => (
  <section class="card failure" role="alert">
    <h2>The last edit was not taken up</h2>
    <p class="quiet">The last good contract goes on, and is the one shown below. Save again once this is mended.</p>
    {diagnostics.total > 0 ? <Diagnostics diagnostics={diagnostics} /> : <pre class="code">{message}</pre>}
  </section>
)

const Diagnostics = ({ diagnostics }: { diagnostics: Some<ShownDiagnostic> }): VNode => (
  <>
    {diagnostics.shown.map(({ severity, code, message, hint, excerpt }) => (
      <div class="diagnostic">
        <p>
          <Badge word={severity} /> <strong>{message}</strong>{' '}
          <small class="mono" title={excerpt.at.file}>
            {showPlace(excerpt.at)} · {code}
          </small>
        </p>
        <Rule excerpt={excerpt} />
        {hint && <Hint text={hint} />}
      </div>
    ))}
    <More of={diagnostics} />
  </>
)
