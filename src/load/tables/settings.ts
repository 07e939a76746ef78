import type { Position } from '../../base/position.js'
import { OPEN, type OrOpen } from '../../model/open.js'
import { PARTS } from '../../model/parts.js'
import type { Report } from '../diagnostics/report.js'
import { isOpenCell } from './cell.js'
import type { Route } from './routes.js'
import { type Parse, RowReader } from './row-reader.js'
import { Scoped, type Targets } from './scoped.js'
import type { Row, SettingsPart, Tables } from './tables.js'
import { readWord, wordFor } from './words.js'

/** The settings of each part, with a value that each could have. */
export const SETTINGS = {
  endpoints: {
    'Base path': '/api',
    Paging: 'cursor',
    'Position parameter': 'cursor',
    'Back parameter': 'before',
    'End parameter': 'end',
    'Size parameter': 'limit',
    'First page': '0',
    'Larger page sizes': 'cut down',
    'List order': 'oldest first',
    'Link header': 'yes',
    'Total header': 'X-Total-Count',
    'Location header': 'yes',
    'Request bodies': 'JSON',
    'Unknown fields': 'refused',
    'Conditional requests': 'yes',
    'Idempotency header': 'Idempotency-Key',
    Parents: 'must exist',
    'Across tenants': 'yes',
  },
  authentication: {
    Issuer: 'https://login.example.com/',
    Audience: 'my-service',
    'Roles claim': 'roles',
    'Tenant claim': 'tenant',
    Users: 'User',
    Sessions: 'Session',
    Keys: 'ApiKey',
    Memberships: 'Membership',
    Tenant: 'path org',
    'Sign-in attempts': '10 per 5 minutes',
  },
  events: {
    Signature: 'Standard Webhooks',
    Retries: '5 seconds, 5 minutes, 2 hours',
    Stream: '/events',
    'Event version': 'v1',
  },
  limits: {
    Rate: '100 per minute per caller',
    'Body size': '64 KiB',
    'Default page size': '20',
    'Largest page size': '100',
    'Time-out': '10 seconds',
    'Idempotency keys kept': '24 hours',
    'Events kept': '7 days',
  },
  versioning: { 'Selected by': 'header Api-Version', 'Default version': 'v1' },
} as const satisfies Record<SettingsPart, Record<string, string>>

export type SettingName<Part extends SettingsPart> = keyof (typeof SETTINGS)[Part] & string

const ALL_SETTINGS = new Map(
  Object.entries(SETTINGS).flatMap(([part, settings]) =>
    Object.entries(settings).map(([name, example]: [string, string]) => [name, { part, example }]),
  ),
)

/** As `x-ninefold` writes the name of a setting. */
export const camelCase = (name: string): string =>
  name.toLowerCase().replace(/[ -](.)/g, (_, letter: string) => letter.toUpperCase())

export function hintForSetting(name: string, { markdown }: Tables): string {
  const { part, example } = ALL_SETTINGS.get(name) ?? {}
  if (!markdown) return `Under x-ninefold.${part}, write a setting like "${camelCase(name)}: ${example}".`
  return `In a table of ${part === 'limits' ? 'Limit' : 'Setting'} and Value, write a row like | ${name} | ${example} |`
}

export interface Setting<T> {
  readonly value: OrOpen<T>
  readonly row: Row<'settings'>
  readonly at: Position
}

/** The table of settings of one part. */
export class SettingsTable<Part extends SettingsPart> {
  readonly #scoped = new Map<string, Pick<Scoped<Setting<unknown>>, 'for'>>()
  readonly #rows: (readonly [SettingName<Part>, Row<'settings'>])[] = []

  constructor(
    private readonly report: Report,
    private readonly tables: Tables,
    private readonly part: Part,
  ) {
    for (const row of tables.settings[part]) {
      const name = this.#nameOf(row)
      if (name) this.#rows.push([name, row])
    }
  }

  #nameOf(row: Row<'settings'>): SettingName<Part> | undefined {
    const { report, part } = this
    const cell = new RowReader(report, 'settings', row, 'a row', part).key('setting')
    if (!cell) return undefined
    const names = Object.keys(SETTINGS[part]) as SettingName<Part>[]
    const written = /^rate limit$/i.test(cell.text) ? 'Rate' : wordFor(cell.text, [...ALL_SETTINGS.keys()])
    if (!written) return readWord(report, cell, names, part === 'limits' ? 'a limit' : 'a setting of this part')
    const home = PARTS.find(({ name }) => name === ALL_SETTINGS.get(written)?.part)
    const hint = `Move it to part ${home?.number}, "${home?.title}".`
    return wordFor(written, names) ?? report.add('misplaced', cell.at, `"${written}" belongs to another part.`, hint)
  }

  /** Every row for a setting. */
  rows<T>(name: SettingName<Part>, parse: Parse<T>): Setting<T>[] {
    return this.#rows.flatMap(([named, row]): Setting<T>[] => {
      if (named !== name) return []
      const { value, appliesTo, at } = row
      if (value && !isOpenCell(value) && !(appliesTo && isOpenCell(appliesTo)))
        return [{ value: parse(value) ?? OPEN, row, at: value.at }]
      this.report.open(this.part, `"${name}" is open.`, hintForSetting(name, this.tables), value?.at ?? at)
      return appliesTo && isOpenCell(appliesTo) ? [] : [{ value: OPEN, row, at }]
    })
  }

  /** A setting that holds for the whole service. */
  single<T>(name: SettingName<Part>, parse: Parse<T>): Setting<T> | undefined {
    const [first, second] = this.rows(name, parse)
    if (first?.row.appliesTo) {
      this.report.add(
        'bad-value',
        first.row.appliesTo.at,
        `"${name}" holds for the whole service.`,
        'Clear "Applies to".',
      )
    } else if (first && second) {
      this.report.add(
        'duplicate',
        second.at,
        `"${name}" is set twice.`,
        `The first is on line ${first.at.line}. Keep one.`,
      )
    }
    return first
  }

  /** A setting that may differ from one endpoint to the next. */
  scoped<T>(name: SettingName<Part>, targets: Targets, parse: Parse<T>): Scoped<Setting<T>> {
    const scoped = new Scoped<Setting<T>>(this.report, `"${name}"`)
    for (const setting of this.rows(name, parse))
      scoped.add(setting, setting.row.appliesTo && targets.named(setting.row.appliesTo))
    this.#scoped.set(name, scoped)
    return scoped
  }

  /** Where each setting that holds for the whole service is written. */
  get places(): Map<string, Position> {
    return new Map(
      this.#rows.flatMap(([name, { value, appliesTo, at }]) => (appliesTo ? [] : [[name, value?.at ?? at]])),
    )
  }

  /** Where each setting that may differ between endpoints is written for this one. */
  placesFor(route: Route): Map<string, Position> {
    const places = new Map<string, Position>()
    for (const [name, scoped] of this.#scoped) {
      const setting = scoped.for(route)
      if (setting) places.set(name, setting.at)
    }
    return places
  }
}
