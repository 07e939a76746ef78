import { stringifyJson } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { PARTS, type Part, type PartName } from '../../model/parts.js'
import { type Exported, Losses } from '../losses.js'
import { authenticationSettings, roleRows, schemeRows } from '../tables/authentication.js'
import { words } from '../tables/cell.js'
import { effectRow } from '../tables/effects.js'
import { endpointSettings, endpointTemplates, replyTemplates } from '../tables/endpoint-settings.js'
import { endpointRow, parameterRows } from '../tables/endpoints.js'
import { errorRows, errorTemplates } from '../tables/errors.js'
import { eventRow, eventSettings, eventTemplates } from '../tables/events.js'
import { limitSettings } from '../tables/limits.js'
import { fieldRow, formerNameRows, moveRows, mustHoldRows, visibleIfRows } from '../tables/resources.js'
import { settingsOf } from '../tables/scope.js'
import { changeRows, versioningSettings, versionRows } from '../tables/versioning.js'
import { errorBodyTitle, fenced, heading, paragraphs, settingsTable, table, templateBlocks } from './blocks.js'
import { type Tabular, tabular } from './from-declared.js'
import { stateDiagram } from './state-diagram.js'
import { unfitEndpoints } from './unfit-endpoints.js'

/** The contract as the nine-part document. Where it is silent, the document says "not shown". */
export function toMarkdown(source: Contract): Exported {
  const unfit = new Set<Endpoint>()
  for (;;) {
    const exported = write(source, unfit)
    const further = unfitEndpoints(source, exported.text).filter((endpoint) => !unfit.has(endpoint))
    if (further.length === 0) return exported
    for (const endpoint of further) unfit.add(endpoint)
  }
}

function write(source: Contract, unfit: ReadonlySet<Endpoint>): Exported {
  const losses = new Losses()
  const written = tabular(source, unfit, losses)
  const sections = PARTS.flatMap(({ number, name, title }) => {
    const rules = RULES[name](written)
    const part = source.parts[name]
    const blocks =
      rules.length > 0 ? [...paragraphs(part.state === 'stated' ? part.prose : ''), ...rules] : withoutRules(name, part)
    return [`## ${number}. ${title}`, ...blocks]
  })
  return { text: `${[`# ${words(source.title).markdown}`, ...sections].join('\n\n')}\n`, losses: losses.list() }
}

/** The text of a part that has no table. It is worded to keep the part's state, which prose alone then decides. */
function withoutRules(name: PartName, { state, prose }: Part): string[] {
  const text = paragraphs(prose)
  if (state === 'none') return /^none\b/i.test(prose) ? text : ['None.', ...text]
  if (state === 'unread' || (state === 'stated' && name === 'purpose')) return text
  return /\bnot shown\b/i.test(prose) ? text : ['Not shown.', ...text]
}

const RULES: Record<PartName, (written: Tabular) => string[]> = {
  purpose: () => [],
  resources: ({ contract }) =>
    [...contract.shapes.values()].flatMap((shape) => [
      heading(shape.name),
      ...paragraphs(shape.description),
      ...table([...shape.fields.values()].map(fieldRow)),
      ...table(formerNameRows(shape)),
      ...table(mustHoldRows(shape)),
      ...table(visibleIfRows(shape)),
      ...(shape.firstRecords
        ? [heading(`Records of ${shape.name}`), fenced('json', stringifyJson(shape.firstRecords.records, 2))]
        : []),
    ]),
  states: ({ contract }) =>
    [...contract.machines.values()].flatMap((machine) => [
      heading(machine.resource),
      ...table(moveRows(machine)),
      stateDiagram(machine),
    ]),
  endpoints: ({ contract, openParameters }) => [
    ...table(contract.endpoints.map((endpoint) => endpointRow(contract, endpoint))),
    ...table(contract.effects.map(effectRow)),
    ...table(parameterRows(contract, (endpoint) => openParameters.get(endpoint) ?? [])),
    ...settingsTable([
      ...settingsOf({ 'Base path': contract.basePath ? words(contract.basePath) : undefined }),
      ...endpointSettings(contract),
    ]),
    ...templateBlocks([...endpointTemplates(contract), ...replyTemplates(contract)]),
  ],
  authentication: ({ contract }) => [
    ...table(schemeRows(contract)),
    ...table(roleRows(contract)),
    ...settingsTable(authenticationSettings(contract)),
  ],
  events: ({ contract: { events } }) => [
    ...table(events.rules.map(eventRow)),
    ...settingsTable(eventSettings(events)),
    ...templateBlocks(eventTemplates(events)),
  ],
  errors: ({ contract }) => [
    ...table(errorRows(contract).map(({ row, appliesTo }) => ({ ...row, appliesTo }))),
    ...templateBlocks(
      errorTemplates(contract).map((template) => ({ ...template, name: errorBodyTitle(contract.errors.mediaType) })),
    ),
  ],
  limits: ({ contract }) => settingsTable(limitSettings(contract), 'limit'),
  versioning: ({ contract: { versioning } }) => [
    ...settingsTable(versioningSettings(versioning)),
    ...table(versionRows(versioning)),
    ...table(changeRows(versioning)),
  ],
}
