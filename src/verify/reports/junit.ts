import { showPosition } from '../../base/position.js'
import { type CheckResult, countOf, headlineOf, type Report } from '../report.js'
import { escapeMarkup } from './markup.js'

const totals = (checks: readonly CheckResult[], errors = 0): string =>
  `tests="${checks.length + errors}" failures="${countOf(checks, 'failed')}" errors="${errors}" skipped="${countOf(checks, 'skipped') + countOf(checks, 'open')}"`

/**
 * Renders the report as JUnit XML, with one suite for each part. JUnit has no warnings, so a warned check passes with
 * its text as output.
 */
export function toJunit(report: Report): string {
  const { title, parts, checks, milliseconds, inconclusive } = report
  const suites = parts.flatMap(({ name }) => {
    const own = checks.filter(({ part }) => part === name)
    return own.length === 0 ? [] : [`  <testsuite name="${name}" ${totals(own)}>`, ...own.map(toCase), '  </testsuite>']
  })
  const errors = Number(inconclusive !== undefined)
  const head = `<testsuites name="${escapeMarkup(title)}" ${totals(checks, errors)} time="${milliseconds / 1000}">`
  const error = `<testcase classname="run" name="reach"><error message="${escapeMarkup(inconclusive ?? '')}"/></testcase>`
  const headline = `<system-out>${escapeMarkup(headlineOf(report).join('\n'))}</system-out>`
  const run = `  <testsuite name="run" ${totals([], errors)}>${errors > 0 ? error : ''}${headline}</testsuite>`
  return ['<?xml version="1.0" encoding="UTF-8"?>', head, run, ...suites, '</testsuites>'].join('\n')
}

function toCase({ part, name, subject, outcome, message, at, reproduce, cases = [] }: CheckResult): string {
  const others = cases.slice(1).map((one) => `Also ${one.subject}: ${one.message}`)
  const detail = escapeMarkup([message, ...(at ? [showPosition(at)] : []), ...reproduce, ...others].join('\n'))
  const inner = {
    passed: '',
    failed: `<failure type="${name}" message="${escapeMarkup(message)}">${detail}</failure>`,
    warned: `<system-out>${detail}</system-out>`,
    accepted: `<system-out>accepted: ${detail}</system-out>`,
    skipped: `<skipped message="${escapeMarkup(message)}"/>`,
    open: `<skipped message="open: ${escapeMarkup(message)}"/>`,
  }[outcome]
  return `    <testcase classname="${part}" name="${escapeMarkup(`${name}: ${subject}`)}">${inner}</testcase>`
}
