import type { FunctionComponent, VNode } from 'preact'
import { useEffect, useLayoutEffect } from 'preact/hooks'
import type { ShownCaller } from './shared.js'
import { type Mock, useMock } from './state/mock.js'
import { linkTo, type Route, useRoute } from './state/route.js'
import { useKept } from './state/use-kept.js'
import { baseName, counted, roughly, showCount } from './text/format.js'
import { ContractView } from './views/contract.js'
import { ControlsView } from './views/controls.js'
import { EndpointsView } from './views/endpoints.js'
import { EventsView } from './views/events.js'
import { RecordsView } from './views/records.js'
import { RequestsView } from './views/requests.js'
import { StatesView } from './views/states.js'
import { Icon, type IconName } from './widgets/icon.js'
import { toneOf } from './widgets/labels.js'

interface View {
  readonly name: IconName
  readonly title: string
  readonly Body: FunctionComponent<Pick<Route, 'params'>>
  readonly count?: (mock: Mock) => number
}

const FIRST: View = { name: 'contract', title: 'Contract', Body: ContractView }

const VIEWS: readonly View[] = [
  FIRST,
  { name: 'states', title: 'States', Body: StatesView },
  {
    name: 'records',
    title: 'Records',
    Body: RecordsView,
    count: ({ counts }) => counts.reduce((sum, { total }) => sum + total, 0),
  },
  { name: 'endpoints', title: 'Endpoints', Body: EndpointsView, count: ({ overview }) => overview.endpoints.length },
  { name: 'requests', title: 'Requests', Body: RequestsView },
  { name: 'events', title: 'Events', Body: EventsView },
  { name: 'controls', title: 'Controls', Body: ControlsView },
]

export function Shell({
  callers,
  isLost,
  onCaller,
}: {
  callers: readonly ShownCaller[]
  isLost: boolean
  onCaller: (id: string) => void
}): VNode {
  const { overview, pulse, caller } = useMock()
  const { view: name, params } = useRoute()
  const view = VIEWS.find((each) => each.name === name) ?? FIRST
  useEffect(() => {
    document.title = `${view.title} · ${overview.title} · Ninefold`
  }, [view, overview])
  return (
    <div class="shell">
      <Navigation current={view} />
      <header class="top">
        <h1>{view.title}</h1>
        {pulse.faults.length > 0 && (
          <a class="badge bad" href={linkTo('controls')}>
            {counted(pulse.faults.length, 'fault')}
          </a>
        )}
        {pulse.ahead > 0 && (
          <a class="badge guess" href={linkTo('controls')}>
            <Icon name="clock" /> {roughly(pulse.ahead)} ahead
          </a>
        )}
        <label class="caller">
          <span>Act as</span>
          <select value={caller} onChange={({ currentTarget }) => onCaller(currentTarget.value)}>
            {callers.map((each) => (
              <option key={each.id} value={each.id}>
                {showCaller(each)}
              </option>
            ))}
            <option value="">no credential</option>
          </select>
        </label>
        <ThemeSwitch />
      </header>
      <div class="alerts" role="status">
        {isLost && <p>The mock cannot be reached. This page will go on once it is running again.</p>}
        {overview.failedReload && view !== FIRST && (
          <p>
            The last edit was not taken up, so the last good contract goes on. <a href={linkTo('contract')}>See why</a>
          </p>
        )}
      </div>
      <main key={view.name}>
        <view.Body params={params} />
      </main>
    </div>
  )
}

const showCaller = ({ id, roles }: ShownCaller): string =>
  roles.length === 0 ? id : `${id} (${roles.length > 3 ? counted(roles.length, 'role') : roles.join(', ')})`

function Navigation({ current }: { current: View }): VNode {
  const mock = useMock()
  const { title, file, parts } = mock.overview
  return (
    <nav class="navigation" aria-label="Views">
      <div class="service">
        <span class="nine" aria-hidden="true">
          {parts.map(({ name, state }) => (
            <i key={name} class={toneOf(state)} />
          ))}
        </span>
        <strong title={title}>{title}</strong>
        <small title={file}>{baseName(file)}</small>
      </div>
      {VIEWS.map((view, index) => {
        const count = view.count?.(mock)
        return (
          <a
            key={view.name}
            href={linkTo(view.name)}
            aria-current={view === current ? 'page' : undefined}
            aria-keyshortcuts={String(index + 1)}
          >
            <Icon name={view.name} />
            <span>{view.title}</span>
            {count ? <small>{showCount(count)}</small> : null}
          </a>
        )
      })}
      <p class="keys">
        <kbd>1</kbd>–<kbd>{VIEWS.length}</kbd> views <kbd>/</kbd> filter
      </p>
    </nav>
  )
}

/** Follows the system until it is first pressed. */
function ThemeSwitch(): VNode {
  const [theme, keepTheme] = useKept('theme')
  useLayoutEffect(() => {
    if (theme) document.documentElement.dataset.theme = theme
  }, [theme])
  const isDark = (): boolean => (theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches)
  return (
    <button
      type="button"
      class="bare"
      aria-label="Light or dark"
      onClick={() => keepTheme(isDark() ? 'light' : 'dark')}
    >
      <Icon name="theme" />
    </button>
  )
}
