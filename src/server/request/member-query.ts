import { ANY_MEMBER, type MemberFilter, type MemberTest } from '../../model/any-member.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Violation } from '../../schema/explain.js'
import { caselessMatcher } from '../../schema/patterns/linear.js'
import type { Exchange } from '../exchange.js'

/** The filters that a request gives through the parameters whose `Field` is `*`, and what is wrong with them. */
export function memberFiltersIn(
  { query }: Exchange,
  endpoint: StatedEndpoint,
): { filters: MemberFilter[]; violations: Violation[] } {
  const filters: MemberFilter[] = []
  const violations: Violation[] = []
  for (const [name, sent] of query) {
    const use = useOf(endpoint, name)
    if (!use) continue
    const { test } = use
    // A form sends its empty boxes too. Only a test of equality can mean the empty text.
    const given = test === 'equals' || test === 'is not' ? sent : sent.filter((text) => text !== '')
    const texts = test === 'one of' ? given.flatMap((text) => text.split(',').map((item) => item.trim())) : given
    if (test === 'matches' && !texts.every(caselessMatcher))
      violations.push({ path: name, message: 'must be a short regular expression, with no lookahead or backreference' })
    else if (texts.length > 0) filters.push({ ...use, texts })
  }
  return { filters, violations }
}

/** What a name in the query tests. Of the patterns that fit it, the longest counts, so `a_gte` is `*_gte` and not `*`. */
function useOf(endpoint: StatedEndpoint, name: string): Omit<MemberFilter, 'texts'> | undefined {
  const { parameters, declared } = endpoint
  const paging = pagingOf(endpoint)
  const pagingNames = [paging?.positionParameter, paging?.backParameter, paging?.sizeParameter, paging?.endParameter]
  const named = parameters.find((parameter) => parameter.name === name)
  if (named) return named.kind === 'any member' && named.meaning !== 'sort by' ? { test: named.meaning } : undefined
  if (pagingNames.includes(name) || declared?.parameters.some((one) => one.in === 'query' && one.name === name))
    return undefined
  let best: { member: string; test: MemberTest } | undefined
  for (const parameter of parameters) {
    if (parameter.kind !== 'any member' || parameter.meaning === 'sort by') continue
    const [start = '', end] = parameter.name.split(ANY_MEMBER)
    if (end === undefined || !name.startsWith(start) || !name.endsWith(end)) continue
    const member = name.slice(start.length, name.length - end.length)
    if (member !== '' && (!best || member.length < best.member.length)) best = { member, test: parameter.meaning }
  }
  return best && { ...best, isDoubtful: best.member === name }
}
