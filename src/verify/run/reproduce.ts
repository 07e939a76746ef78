import { isUtf8 } from 'node:buffer'
import { encodePercent } from '../../wire/percent.js'
import { type Credential, present, variableFor } from '../http/credentials.js'
import type { Line } from './line.js'
import type { Step } from './step.js'

const MOST_STEPS = 25
const LONGEST_BODY = 4000

/** Shell code is marked in a word, so that the rest can be quoted. */
const code = (text: string): string => `\0${text}\0`

const quote = (word: string): string =>
  word
    .split('\0')
    .map((piece, index) => (index % 2 === 1 ? `"${piece}"` : piece && `'${piece.replaceAll("'", `'\\''`)}'`))
    .join('') || "''"

/** The last step, and the earlier ones that it depends on. */
function needed(steps: readonly Step[]): Step[] {
  const all = steps.at(-1)?.needed === 'all'
  const records = new Set<symbol>()
  const kept: Step[] = []
  for (const step of steps.toReversed()) {
    if (kept.length > 0 && !(all ? step.touched : step.touched?.some((key) => records.has(key)))) continue
    kept.unshift(step)
    for (const key of [...(step.touched ?? []), ...(step.needed === 'all' ? [] : (step.needed ?? []))]) records.add(key)
  }
  return kept.slice(-MOST_STEPS)
}

/**
 * `curl` commands for the last step and those that it needs. A reply that gives an id is saved, and later commands read
 * the id from it with `jq`, so they still work after verify has removed its records.
 */
export function reproduce(line: Line, steps: readonly Step[]): string[] {
  const ids: { id: string; read: string }[] = []
  const kept = needed(steps)
  return kept.map((step, index) => {
    const withIds = (text: string): string => ids.reduce((changed, { id, read }) => replaceId(changed, id, read), text)
    const command = curl(line, step, withIds)
    if (!step.made || index === kept.length - 1) return command
    const file = `${step.made.resource.toLowerCase().replace(/\W/g, '-')}-${ids.length + 1}.json`
    const filter = step.made.path
      .map((key) => (/^[a-z_]\w*$/i.test(String(key)) ? `.${key}` : `.[${JSON.stringify(key)}]`))
      .join('|')
    ids.push({ id: step.made.id, read: code(`$(jq -r ${quote(filter)} ${file})`) })
    return `${command} -o ${file}`
  })
}

/** A short id, such as `7`, is replaced only where it is a whole segment of a path or the value of a name like `x_id`. */
function replaceId(text: string, id: string, read: string): string {
  if (id.length >= 8) return text.replaceAll(id, () => read)
  return /^\w+$/.test(id) ? text.replace(new RegExp(`(?<=[a-z]/|[iI]d"?[:=]"?)${id}\\b(?!\\.)`, 'g'), () => read) : text
}

function curl(line: Line, step: Step, withIds: (text: string) => string): string {
  const mask = (credential: Credential): Credential => ({
    ...credential,
    secret: credential.variable ? code(`$${credential.variable}`) : credential.secret,
  })
  const users = step.credentials.filter(({ scheme }) => scheme.kind === 'Basic').map(mask)
  const bare = line.dress({ ...step, credentials: [] })
  const { method, target, headers, body } = step.credentials
    .filter(({ scheme }) => scheme.kind !== 'Basic')
    .map(mask)
    .reduce(present, bare)
  // A variable in a query or a cookie has been percent-encoded along with its marks.
  const restore = (text: string): string =>
    text.replace(new RegExp(`${encodePercent('\0$')}(\\w+)%00`, 'g'), (_, name) => code(`$${name}`))
  const words = ['curl -s', ...(method === 'GET' ? [] : method === 'HEAD' ? ['-I'] : [`-X ${method}`])]
  words.push(quote(line.client.base.origin + (step.prefix ?? line.client.prefix) + restore(withIds(target))))
  for (const [name, value] of Object.entries(headers)) {
    if (value === undefined || (name === 'accept' && String(value).match(/^application\/json(,|$)/))) continue
    const isGiven = bare.headers[name] !== undefined && step.request.headers[name] === undefined
    words.push('-H', quote(`${name}: ${isGiven ? code(`$${variableFor(name)}`) : restore(String(value))}`))
  }
  for (const { user, secret } of users) words.push('-u', quote(`${user}:${secret}`))
  if (body.length > 0) words.push('--data-binary', quote(withIds(showBody(body))))
  return words.join(' ')
}

function showBody(body: Buffer): string {
  if (!isUtf8(body) || body.includes(0))
    return code(`$(echo ${body.toString('base64').slice(0, LONGEST_BODY)} | base64 -d)`)
  return body.toString().replace(/ {100,}/, (spaces) => code(`$(printf '%${spaces.length}s')`))
}
