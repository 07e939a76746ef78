import type { ComponentChildren, VNode } from 'preact'

type Tone = 'good' | 'guess' | 'open' | 'bad' | 'plain'

const TONES = new Map<string, Tone>([
  ['stated', 'good'],
  ['handler', 'good'],
  ['delivered', 'good'],
  ['inferred', 'guess'],
  ['example', 'guess'],
  ['generated', 'guess'],
  ['open', 'open'],
  ['unread', 'open'],
  ['pending', 'open'],
  ['held', 'open'],
  ['warning', 'open'],
  ['error', 'bad'],
  ['failed', 'bad'],
])

export const toneOf = (word: string): Tone => TONES.get(word) ?? 'plain'

/** One of the words that Ninefold has for how something stands, in that word's colour. */
export const Badge = ({ word }: { word: string }): VNode => <span class={`badge ${toneOf(word)}`}>{word}</span>

export const toneOfStatus = (status: number): Tone =>
  status === 0 || status >= 500 ? 'bad' : status >= 400 ? 'open' : 'good'

/** A request has the status 0 if its connection was dropped. */
export const showStatus = (status: number): string => (status === 0 ? 'dropped' : String(status))

export const Status = ({ status }: { status: number }): VNode => (
  <span class={`badge mono ${toneOfStatus(status)}`}>{showStatus(status)}</span>
)

export const Method = ({ method }: { method: string }): VNode => (
  <span class="method" data-method={method}>
    {method}
  </span>
)

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }): VNode => (
  <div class="empty">
    <h2>{title}</h2>
    {children && <p>{children}</p>}
  </div>
)

export const Facts = ({ pairs }: { pairs: readonly (readonly [string, ComponentChildren])[] }): VNode => (
  <dl class="facts">
    {pairs.map(
      ([name, value]) =>
        value !== undefined && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
)

/** Ends a list that was cut short. */
export const More = ({ of }: { of: { shown: readonly unknown[]; total: number } }): VNode | null =>
  of.total > of.shown.length ? <p class="quiet">… and {of.total - of.shown.length} more.</p> : null
