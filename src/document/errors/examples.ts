import { isList, isObject, type Json, stringifyJson } from '../../base/json.js'
import { type Claim, shown, stated } from '../claim.js'
import { fieldGroupsIn, fieldsInEntry } from '../fields/entries.js'
import { type Example, SOME_ERROR } from '../routes/route.js'
import type { Service } from '../service.js'
import { readJson } from '../text/code.js'
import { isIn } from '../text/outline.js'
import { tickedIn } from '../text/sentence.js'
import { type Known, leavesOf } from './body.js'
import type { Told } from './rules.js'

export const PROBLEM = /\bRFC ?(?:7807|9457)\b|problem\+json/i

const LISTS_MEMBERS = /\b(?:keys|members|fields|object with)[,:]? ((?:an? )?\w+(?:, \w+)*,? and (?:an? )?\w+)/

/** The bodies of errors that a document shows, wherever they stand. */
export function errorExamples({ document }: Service, all: readonly Told[]): Example[] {
  return [
    ...document.examples.filter(
      ({ block, status = 0, body }) =>
        isIn(block, 'errors') ||
        status >= 400 ||
        leavesOf(body).some(({ value }) => all.some(({ code }) => code === value)),
    ),
    ...document.routes.flatMap((route) => route.examples.filter(({ status = 0 }) => status >= 400)),
  ].filter(
    ({ body, status = 400 }) => status >= 400 && ((isObject(body) && Object.keys(body).length > 0) || isList(body)),
  )
}

/** Whether an example is of this error. */
export function isOf({ status, body }: Example, told: Told, { codes }: Known): boolean {
  const values = leavesOf(body).map(({ value }) => String(value))
  const code = values.find((value) => codes.has(value))
  return code !== undefined
    ? code === told.code
    : status !== undefined && status !== SOME_ERROR
      ? status === told.status
      : values.includes(String(told.status))
}

/** The general error body: from the first example that is not about fields, or what the text says of its members. */
export function usualBody({ document }: Service, examples: readonly Example[]): Claim<Json> | undefined {
  const example =
    examples.find((one) => one.status !== 422 && one.status !== 400 && !isOfFields(one)) ??
    examples.find(({ body }) => leavesOf(body).length > 1)
  if (example?.body !== undefined) return shown(example.body, example.quote)
  const problem = document.said(PROBLEM)
  const statements = document.statements('errors')
  const declared = document.general.find(
    (block) => block.kind === 'code' && /\b(?:interface|type) \w*(?:Error|Problem|Fail)\w* =? ?\{/.test(block.text),
  )
  const members =
    declared &&
    readJson(
      declared.text
        .replace(/.*?\b(?:interface|type) \w*(?:Error|Problem|Fail)\w* =? ?(?=\{)/s, '')
        .replace(/\n\}.*/s, '}')
        .replace(/\/\/.*|\/\*[^*]*(?:\*(?!\/)[^*]*)*\*\//g, '')
        .replace(/\n\s*\|/g, ' |')
        .replace(/\??: *(?!false\b)[A-Za-z"'|][^;{}\n]*/g, ': null')
        .replaceAll(';', ','),
    )
  if (declared && members !== undefined) return stated(members, declared)
  const isMember = (name: string): boolean =>
    /^(?:\w+\.)?(?:error_?)?(?:code|message|error|detail|status|title|type|reason|explanation|description|kind|msg)$/i.test(
      name,
    )
  const telling = statements.filter(({ text, block }) => block.kind === 'text' || !/[45]\d\d/.test(text))
  const names = [
    ...new Set(
      telling
        .flatMap(({ text }) =>
          text.includes('`')
            ? tickedIn(text)
            : (text.match(/(?<=")\w+(?=")/g) ?? LISTS_MEMBERS.exec(text)?.[1]?.match(/\w+/g) ?? []),
        )
        .filter(isMember),
    ),
  ]
  const quote = telling.find(({ text }) => names.some((name) => text.includes(name)))
  const membersOf = (all: Iterable<string>): Json =>
    Object.fromEntries([...all].map((name) => [name.replace(/^\w+\./, ''), null]))
  if (problem)
    return stated(
      {
        type: 'about:blank',
        title: 'Conflict',
        status: 409,
        detail: '',
        ...(names.includes('code') && { code: null }),
      },
      problem,
    )
  const holder =
    names.find((name) => name.includes('.'))?.split('.')[0] ??
    (names.includes('error') && /\berror`? (?:object|member|key)/.test(quote?.text ?? '') && names.length > 2
      ? 'error'
      : undefined)
  const listed = fieldGroupsIn(
    document.general.filter(({ section }) => /\berrors?\b|Error(?:Response|Body)?$/i.test(section.title)),
  ).find(({ entries }) => entries.flatMap(fieldsInEntry).every(({ name }) => isMember(name)))
  if (quote && (names.length > 1 || !listed))
    return stated(holder ? { [holder]: membersOf(names.filter((name) => name !== holder)) } : membersOf(names), quote)
  if (listed) return stated(membersOf(listed.entries.flatMap(fieldsInEntry).map(({ name }) => name)), listed.first)
  return examples[0]?.body === undefined ? undefined : shown(examples[0].body, examples[0].quote)
}

/** Whether an example lists messages under the names of fields. */
export const isOfFields = ({ body }: Example): boolean =>
  /"(?!errors|messages)\w+":\["/.test(stringifyJson(body ?? null))
