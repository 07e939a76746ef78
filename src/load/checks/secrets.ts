import { memo } from '../../base/memo.js'
import type { Analysis } from '../../expr/analyse.js'
import { inputSchema } from '../../expr/names.js'
import type { Place } from '../../expr/places.js'
import { childrenOf, isName, type Node } from '../../expr/syntax.js'
import { accountsOf, actsOn, signsIn } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import { fieldWith } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import type { ExpressionProblem } from './expression-codes.js'

/** Reports an expression that would copy a password or a token, or that takes a stored hash for the text. */
export function problemsWithSecrets(analysis: Analysis, place: Place): ExpressionProblem[] {
  const { contract } = place.scope()
  if (!contract.authentication.accounts) return []
  return [...hashesRead(contract, analysis), ...passwordsKept(contract, analysis, place)]
}

/** The object and the name in `a.b` or `a['b']`. */
function memberIn(node: Node): { readonly of: Node; readonly name: unknown } | undefined {
  if (node.kind === 'field') return { of: node.of, name: node.field }
  return node.kind === 'index' && node.index.kind === 'literal' ? { of: node.of, name: node.index.value } : undefined
}

const branchesOf = (schema: Schema): readonly Schema[] => schema.anyOf ?? [schema]

function hashesRead(contract: Contract, { tree, typeAt }: Analysis): ExpressionProblem[] {
  const isHash = (node: Node): boolean => {
    const member = memberIn(node)
    if (typeof member?.name !== 'string' || isName(member.of, 'input') || isName(member.of, 'records')) return false
    const { schema, sources = [] } = typeAt(member.of)
    return [schema, ...sources.map((source) => source.schema)].flatMap(branchesOf).some(({ title = '' }) => {
      const rules = contract.shapes.get(title)?.fields.get(String(member.name))?.rules
      return rules?.has('password') || rules?.has('token')
    })
  }
  const isHashOrNull = (node: Node): boolean => isHash(node) || (node.kind === 'literal' && node.value === null)
  const onlyTells = (node: Node): boolean =>
    ((node.kind === 'call' && node.name === 'has') ||
      (node.kind === 'binary' && ['==', '!='].includes(node.operator))) &&
    childrenOf(node).every(isHashOrNull)
  const misread = (node: Node): Node[] => {
    if (onlyTells(node)) return []
    return isHash(node) ? [node] : childrenOf(node).flatMap(misread)
  }
  return misread(tree).map((span) => ({
    code: 'secret-in-expression',
    message: `"${memberIn(span)?.name}" is stored as a hash, which equals nothing that a client sends and must not be copied.`,
    hint: 'Compare it only with null, or with its value in "old". To test a new password, read it from "input".',
    span,
  }))
}

/** The schemas of the request bodies in which a password is sent. */
const inputsWithPassword = memo((contract: Contract): ReadonlySet<Schema> => {
  const { users } = accountsOf(contract)
  const endpoints = contract.endpoints.filter((endpoint) => actsOn(endpoint, users) || signsIn(contract, endpoint))
  return new Set(endpoints.map((endpoint) => inputSchema(contract, endpoint)))
})

function passwordsKept(contract: Contract, { tree, typeAt }: Analysis, { field, scope }: Place): ExpressionProblem[] {
  const { users } = accountsOf(contract)
  const password = users && fieldWith(users, 'password')
  const input = scope().names.get('input')
  if (!password || field === password || !input) return []
  if (!branchesOf(input).some((branch) => inputsWithPassword(contract).has(branch))) return []
  const kept = (node: Node): Node[] => {
    if ((node.kind === 'binary' || node.kind === 'call') && typeAt(node).kind === 'boolean') return []
    const member = memberIn(node)
    if (member && isName(member.of, 'input')) return member.name === password.name ? [node] : []
    if (isName(node, 'input')) return typeAt(node).members?.has(password.name) ? [node] : []
    return childrenOf(node).flatMap(kept)
  }
  return kept(tree).map((span) => ({
    code: 'secret-in-expression',
    message: `This would store "${password.name}" as the client sent it.`,
    hint: 'Name the other members of "input" one by one. A password may only be tested, as in a guard.',
    span,
  }))
}
