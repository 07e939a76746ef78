import { suggest } from '../../base/nearest.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import { fieldWith } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import { innermost } from '../tables/field-type.js'

export function checkSubscriptions(report: Report, contract: Contract): void {
  const { events, parts } = contract
  const signature = ifStated(events.signature)
  const types = new Set(events.rules.map(({ type }) => type))
  for (const resource of resourcesOf(contract)) {
    const [url, wanted, secret] = (['webhook url', 'webhook events', 'webhook secret'] as const).map((rule) =>
      fieldWith(resource, rule),
    )
    const stray = url ? undefined : (wanted ?? secret)
    if (stray)
      report.add(
        'bad-subscription',
        stray.at,
        `${resource.name} has no address to send events to.`,
        'Give one of its fields the rule "webhook url".',
      )
    if (url && !secret && signature && signature.kind !== 'none') {
      const hint = 'Add a field with `webhookSecret()` under "Server sets", and the rules "webhook secret, shown once".'
      report.add(
        'bad-subscription',
        url.at,
        `Deliveries are signed, but ${resource.name} has no secret to sign with.`,
        hint,
      )
    }
    if (url && parts.events.state === 'none')
      report.add(
        'no-effect',
        url.at,
        `${resource.name} subscribes to events, but part 6 says "None."`,
        'List the events in part 6.',
      )
    const unknown = wanted && types.size > 0 && innermost(wanted.schema).enum?.find((type) => !types.has(String(type)))
    if (unknown)
      report.add(
        'unraised-event',
        wanted.at,
        `A ${resource.name} can ask for "${unknown}", but part 6 has no such event.`,
        suggest(String(unknown), types),
      )
  }
}
