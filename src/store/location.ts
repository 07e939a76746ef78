import { Failure } from '../base/failure.js'

/** Whether `--db` names PostgreSQL. Any other URL is refused, lest it become a file with a password in its name. */
export function isPostgres(location: string): boolean {
  const scheme = /^\s*([a-z][\w+.:-]+):\/\//i.exec(location)?.[1]
  if (/^postgres(ql)?:\/\//.test(location)) return true
  if (scheme === undefined && location.trim() !== '') return false
  throw new Failure(
    scheme === undefined ? 'The name of the store is empty.' : `Cannot use a store at a URL that starts ${scheme}://.`,
    'Give --db a SQLite file, "memory" or a postgres:// URL.',
  )
}

/** A location that is fit to print: a URL has neither its credentials nor its query, where a password may also be. */
export function showLocation(location: string): string {
  const [, scheme, rest] = /^([^/]+:\/\/)(.*)$/s.exec(location) ?? []
  if (rest === undefined) return location
  // A password that was not escaped may hold any sign, so an @ after a ? leaves no part that is surely safe.
  if (/\?.*@/s.test(rest)) return `${scheme}…`
  return scheme + rest.slice(rest.lastIndexOf('@') + 1).replace(/[?#].*/s, '')
}
