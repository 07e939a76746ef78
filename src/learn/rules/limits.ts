import { parseSize, showDuration, showSize } from '../../base/quantity.js'
import { entriesIn, operationRule, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { isSuccess, keyOf, type Observation } from '../traffic/observation.js'
import { distinct } from '../traffic/values.js'
import { wordingOf } from './refusals.js'

/** The limits that refusals and headers state or bracket. Page sizes are rules of each list. */
export const limitRules = (evidence: Evidence): Rule[] => [...bodySizeRule(evidence), ...rateRules(evidence)]

function bodySizeRule({ study: { observations }, questions }: Evidence): Rule[] {
  const sizeOf = ({ entry }: Observation): number =>
    entry.request.body?.length ?? Number(entry.request.headers['content-length'] ?? 0)
  const refused = observations.filter(({ entry }) => entry.status === 413)
  if (refused.length === 0) return []
  const accepted = observations
    .filter(({ entry }) => isSuccess(entry))
    .reduce((most, seen) => Math.max(most, sizeOf(seen)), 0)
  const least = Math.min(...refused.map(sizeOf))
  const told = refused
    .flatMap((seen) => wordingOf(seen).match(/\d[\d,]*(?: ?(?:[KMG]i?B|bytes))?/gi) ?? [])
    .map((text) => parseSize(text) ?? Number(text.replace(/\D/g, '')))
  const size =
    told.find((one) => one >= accepted && one < least && one > 1000) ?? (least === accepted + 1 ? accepted : undefined)
  if (size === undefined) {
    questions.push({
      about: `The largest body, which is from ${showSize(accepted)} up to ${showSize(least)}`,
      request: 'Send bodies of sizes between those.',
    })
    return []
  }
  return [
    {
      adds: { settings: { limits: { bodySize: showSize(size) } } },
      at: ['settings', 'limits', 'bodySize'],
      says: 'A larger body was refused.',
      entries: entriesIn(refused),
    },
  ]
}

/** A rate from `RateLimit-Policy`, or from the burst that ended in a refusal and the wait that it asked for. */
function rateRules({ study: { observations }, callers, questions }: Evidence): Rule[] {
  const rate = (count: number, seconds: number): string => `${count} per ${showDuration(seconds * 1000)} per caller`
  const policies = observations.flatMap((seen) => {
    const [, count, window] =
      /(?:^|q=)(\d+).*?;\s*w=(\d+)/.exec(seen.entry.reply.headers['ratelimit-policy'] ?? '') ?? []
    return count && window ? [{ seen, rate: rate(Number(count), Number(window)) }] : []
  })
  const [stated, other] = distinct(policies.map((policy) => policy.rate))
  if (stated !== undefined && other === undefined)
    return [
      {
        adds: { settings: { limits: { rate: stated } } },
        at: ['settings', 'limits', 'rate'],
        says: 'The header RateLimit-Policy states it.',
        entries: entriesIn(policies),
        onlyDescribes: true,
      },
    ]
  const firsts = [
    ...new Map(
      observations
        .filter(({ entry }) => entry.status === 429)
        .reverse()
        .map((seen) => [seen.route, seen]),
    ).values(),
  ]
  return firsts.flatMap((seen): Rule[] => {
    const { headers } = seen.entry.reply
    const seconds = Number(headers['retry-after'])
    const isInBurst = ({ entry, index }: Observation): boolean =>
      index < seen.index &&
      entry.began > seen.entry.began - seconds * 1000 &&
      callers.of(entry) === callers.of(seen.entry)
    const count = Number(
      headers['x-ratelimit-limit'] ?? headers['ratelimit-limit'] ?? seen.route.successes.filter(isInBurst).length,
    )
    if (!(seconds > 0 && count > 1)) {
      questions.push({
        about: `The rate of ${keyOf(seen.route)}`,
        request: 'After a pause, send it again and again until it is refused.',
      })
      return []
    }
    const entries = entriesIn(seen.route.seen.filter(({ entry }) => entry.status === 429))
    return [
      {
        ...operationRule(keyOf(seen.route), { settings: { rate: rate(count, seconds) } }),
        says: `A burst of more than ${count} was refused.`,
        entries,
      },
    ]
  })
}
