import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, posix, relative, sep } from 'node:path'
import { unescape as percentDecoded } from 'node:querystring'
import { Failure } from '../base/failure.js'
import { suggest } from '../base/nearest.js'
import { pathWithin } from './repository.js'

const LARGEST_OUTPUT = 512 * 1024 ** 2

/** Matches anything that could name a file that a `$ref` leads to. The repository then says whether it is one. */
const MENTION = /(?:\$ref["']?\s*:\s*(?:"([^"#\n]+)|'([^'#\n]+)|([^\s"'#,}]+)))|([\w./%-]{1,300}\.(?:json|ya?ml))#?/g

function git(...args: string[]): Buffer | undefined {
  const { status, stdout, error } = spawnSync('git', args, { maxBuffer: LARGEST_OUTPUT })
  if (error) throw new Failure(`Cannot run git: ${error.message}`, 'Install git, or name two files.')
  return status === 0 ? stdout : undefined
}

/** The files of one commit, copied on demand into a folder so that they load as any others do. */
export class Revision {
  /** The object id of each file, by its path from the root of the repository. */
  readonly #files = new Map<string, string>()
  readonly #copied = new Set<string>()
  readonly #root: string

  constructor(
    private readonly ref: string,
    private readonly folder: string,
  ) {
    const root = git('rev-parse', '--show-toplevel')?.toString().trim()
    if (root === undefined) {
      throw new Failure(
        `"${ref}:" would name a git revision, but this folder is in no repository.`,
        'Run it in the repository, or name a file.',
      )
    }
    const listing = ref.startsWith('-') ? undefined : git('ls-tree', '-r', '-z', '--full-tree', ref)
    if (!listing) {
      throw new Failure(
        `Git has no revision "${ref}".`,
        'Fetch it first: a checkout in CI often has only one commit, and branches only as origin/<name>.',
      )
    }
    this.#root = root
    for (const [, id = '', path = ''] of listing.toString().matchAll(/100\d{3} blob (\w+)\t([^\0]+)/g))
      this.#files.set(path, id)
  }

  /**
   * Copies a file and returns the copy's path. `written` is relative to the repository's root or the current folder.
   */
  file(written: string): string {
    const path = this.#files.has(written) ? written : this.#fromRoot(written)
    if (!this.#files.has(path)) {
      const contracts = [...this.#files.keys()].filter((name) => posix.extname(name) === posix.extname(path))
      throw new Failure(`Revision ${this.ref} has no file ${written}.`, suggest(path, contracts))
    }
    return this.#copy(path)
  }

  /** The copy of a file of the work tree, if the revision has that file too. */
  counterpart(file: string): string | undefined {
    return this.#files.has(this.#fromRoot(file)) ? this.#copy(this.#fromRoot(file)) : undefined
  }

  /** `text`, with each copy named as the user would name it. */
  named(text: string): string {
    const name = (): string => `${this.ref}:`
    return text.replaceAll(`${relative('.', this.folder)}${sep}`, name).replaceAll(`${this.folder}${sep}`, name)
  }

  /** The path from the root of the repository of the file that this is a copy of, if it is a copy. */
  pathOf(copy: string): string | undefined {
    return pathWithin(this.folder, copy)
  }

  #fromRoot(file: string): string {
    return relative(this.#root, file).replaceAll(sep, '/')
  }

  #copy(first: string): string {
    const waiting = new Set([first])
    for (const path of waiting) {
      if (this.#copied.has(path)) continue
      this.#copied.add(path)
      const bytes = git('cat-file', 'blob', this.#files.get(path) as string) ?? Buffer.alloc(0)
      mkdirSync(dirname(join(this.folder, path)), { recursive: true })
      writeFileSync(join(this.folder, path), bytes)
      for (const [, ...names] of bytes.toString().matchAll(MENTION)) {
        const mentioned = posix.join(posix.dirname(path), percentDecoded(names.join('')))
        if (this.#files.has(mentioned) && !mentioned.startsWith('../')) waiting.add(mentioned)
      }
    }
    return join(this.folder, first)
  }
}
