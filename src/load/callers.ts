import { Failure } from '../base/failure.js'
import { isList, isObject } from '../base/json.js'
import { suggest } from '../base/nearest.js'
import { showPosition } from '../base/position.js'
import { readTextFile } from '../base/text-file.js'
import { type CallerWithSecret, secretsOf } from '../model/authentication.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import { fieldWith } from '../model/resources.js'
import type { Node } from './yaml/node.js'
import { readYaml } from './yaml/read-yaml.js'
import { Unreadable } from './yaml/unreadable.js'

const KEYS = ['id', 'secret', 'secrets', 'roles', 'tenant']
const FORM = 'Write one line for each caller: - { id: ann, secret: "${ANN_SECRET}", roles: [admin] }'

// Matches `${NAME}`. Its braces are masked during parsing, since inside { … } YAML would read them as its own.
const VARIABLE = /\$\{(\w+)\}/g
const MASKED_VARIABLE = /\$\uE000(\w+)\uE001/g

const entryOf = new WeakMap<CallerWithSecret, Node>()

/** The callers in a file, with each `${NAME}` filled from the environment. No message shows a secret. */
export function readCallers(file: string, environment: NodeJS.ProcessEnv = process.env): CallerWithSecret[] {
  const root = readYaml(readTextFile(file).replace(VARIABLE, '$$\uE000$1\uE001'), file)
  if (root.items().length === 0) throw new Unreadable('The file is not a list of callers.', FORM, root.at)
  const taken = { id: new Map<string, Node>(), secret: new Map<string, Node>() }
  return root.items().map((entry) => {
    const caller = readCaller(entry, environment)
    const claim = (key: 'id' | 'secret', value: string): void => {
      const other = taken[key].get(value)
      if (other && other !== entry) {
        const reason = `The caller "${caller.id}" has the same ${key} as the one on line ${other.at.line}.`
        throw new Unreadable(reason, `Give each caller its own ${key}.`, entry.get(key).at)
      }
      taken[key].set(value, entry)
    }
    claim('id', caller.id)
    for (const secret of secretsOf(caller)) claim('secret', secret)
    entryOf.set(caller, entry)
    return caller
  })
}

function readCaller(entry: Node, environment: NodeJS.ProcessEnv): CallerWithSecret {
  if (!isObject(entry.value)) throw new Unreadable('This is not a caller.', FORM, entry.at)
  for (const [key, member] of entry.entries()) {
    if (KEYS.includes(key)) continue
    // A comma in an unquoted secret makes a key of the rest of it.
    if (!member.exists)
      throw new Unreadable('A caller has a key with no value.', 'Quote text with commas.', member.keyAt)
    throw new Unreadable(`A caller has no key "${key}".`, suggest(key, KEYS), member.keyAt)
  }
  const text = (node: Node, what: string): string => textOf(node, what, environment)
  const [roles, tenant] = [entry.get('roles'), entry.get('tenant')]
  const [secret, secrets] = [entry.get('secret'), entry.get('secrets')]
  if (secrets.exists && secrets.entries().length === 0)
    throw new Unreadable('The secrets name no scheme.', 'Write secrets: { key: "${ANN_KEY}" }.', secrets.at)
  const listed = (): string[] => (roles.exists ? text(roles, 'roles').split(/\s*,\s*/) : [])
  return {
    id: text(entry.get('id'), 'id'),
    ...((secret.exists || !secrets.exists) && { secret: text(secret, 'secret') }),
    ...(secrets.exists && {
      secrets: Object.fromEntries(secrets.entries().map(([scheme, node]) => [scheme, text(node, 'secret')])),
    }),
    roles: isList(roles.value) ? roles.items().map((role) => text(role, 'role')) : listed(),
    ...(tenant.exists && { tenant: text(tenant, 'tenant') }),
  }
}

function textOf(node: Node, what: string, environment: NodeJS.ProcessEnv): string {
  const text = node.written?.replace(MASKED_VARIABLE, (_, name: string) => {
    const value = Object.hasOwn(environment, name) ? environment[name] : undefined
    if (value) return value
    throw new Unreadable(`The environment variable ${name} is not set, or is empty.`, `Set ${name}.`, node.at)
  })
  if (!text) throw new Unreadable(node.value ? `The ${what} is not text.` : `A caller has no ${what}.`, FORM, node.at)
  if (node.text?.includes('${')) {
    throw new Unreadable(`The ${what} has a "\${" that names no variable.`, 'Write ${NAME}, and no more.', node.at)
  }
  if (text !== text.trim() || /\p{Cc}/u.test(text)) {
    const reason = `The ${what} has a control character, or a space or a line break at one end.`
    throw new Unreadable(reason, 'Remove it: a header cannot carry it.', node.at)
  }
  return text
}

/** Throws a `Failure` if a caller has a role or a scheme that the contract does not know, or lacks a tenant that it needs. */
export function checkCallers(contract: Contract, callers: readonly CallerWithSecret[], file: string): void {
  const roles = new Set(contract.authentication.roles.map(({ name }) => name))
  const schemes = contract.authentication.schemes.map(({ name }) => name)
  const shared = resourcesOf(contract).find((resource) => fieldWith(resource, 'tenant'))
  for (const caller of callers) {
    const entry = entryOf.get(caller)
    const refuse = (node: Node | undefined, reason: string, hint: string): never => {
      throw new Failure(`${node ? showPosition(node.at) : file}: The caller "${caller.id}" ${reason}.`, hint)
    }
    for (const [index, role] of caller.roles.entries()) {
      // A contract that lists no roles accepts any, since an expression may test for any role.
      if (roles.size === 0 || roles.has(role)) continue
      refuse(entry?.get('roles').get(index), `has the role "${role}", which the contract lacks`, suggest(role, roles))
    }
    for (const scheme of Object.keys(caller.secrets ?? {})) {
      if (schemes.includes(scheme)) continue
      const reason = `has a secret for the scheme "${scheme}", which the contract lacks`
      refuse(entry?.get('secrets').get(scheme), reason, suggest(scheme, schemes))
    }
    if (shared && caller.tenant === undefined) {
      refuse(entry, 'has no tenant', `Add "tenant": each ${shared.name} belongs to one.`)
    }
  }
}
