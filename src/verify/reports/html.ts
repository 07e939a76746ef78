import { showPosition } from '../../base/position.js'
import { PARTS } from '../../model/parts.js'
import { type CheckResult, countOf, headlineOf, isFinding, OUTCOMES, type Report, titleOf } from '../report.js'
import { escapeMarkup as text } from './markup.js'
import { someOf } from './text.js'

const STYLE = `
:root { color-scheme: light dark; --failed: #d1242f; --warned: #b07400; --passed: #1f883d; --faint: #7d8590; --rule: #8884 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid var(--rule); vertical-align: top; overflow-wrap: anywhere }
td:first-child, thead th { overflow-wrap: normal }
pre { background: #8881; padding: .6rem; overflow-x: auto }
article { border-left: 4px solid; padding: 0 1rem; margin: 1rem 0 }
article > * { color: CanvasText }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem } dt { color: var(--faint) } dd { margin: 0; overflow-wrap: anywhere }
summary { cursor: pointer; padding: .3rem 0 }
.failed { color: var(--failed) } .warned { color: var(--warned) } .passed { color: var(--passed) } .accepted, .skipped, .open { color: var(--faint) }`

const partTitle = (number: number): string => `${number}. ${PARTS[number - 1]?.title}`

const counts = (checks: readonly CheckResult[]): string =>
  OUTCOMES.filter((outcome) => countOf(checks, outcome) > 0)
    .map((outcome) => `<span class="${outcome}">${countOf(checks, outcome)} ${outcome}</span>`)
    .join(', ')

/** Renders the report as one HTML page, with no script and nothing to fetch. */
export function toHtml(report: Report): string {
  const { title, baseUrl, checks, parts, requests, milliseconds, seed } = report
  const findings = checks.filter((check) => isFinding(check) || check.outcome === 'accepted')
  const byPart = parts.map(({ number, name, state }) => {
    const own = checks.filter(({ part }) => part === name)
    const summary = `<b>${partTitle(number)}</b>: ${counts(own) || (state === 'stated' ? 'nothing to check' : state)}`
    return `<details><summary>${summary}</summary><table>${own.map(toRow).join('')}</table></details>`
  })
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${text(title)}: ninefold verify</title>
<style>${STYLE}</style>
<h1>${text(title)}</h1>
${headlineOf(report)
  .map((sentence) => `<p><b>${text(sentence)}</b></p>`)
  .join('\n')}
<p>${counts(checks) || 'Nothing was checked'}. ${requests} requests to ${text(baseUrl)} in ${(milliseconds / 1000).toFixed(1)} s, seed ${seed}.</p>
${findings.length === 0 ? '' : `<h2>Findings</h2>${findings.map(toArticle).join('\n')}`}
${leftBehind(report)}
<h2>By part</h2>
${byPart.join('\n')}
<h2>By endpoint</h2>
${coverage(report)}
</html>`
}

function toArticle(finding: CheckResult): string {
  const { outcome, at, endpoints, expected = '', actual = '', reproduce, cases } = finding
  const facts = {
    Stated: at ? showPosition(at) : '',
    'Seen at': someOf(endpoints, 10),
    Expected: expected,
    Actual: actual,
  }
  const rows = Object.entries(facts).flatMap(([label, fact]) =>
    fact === '' ? [] : `<dt>${label}</dt><dd>${text(fact)}</dd>`,
  )
  const commands = reproduce.length === 0 ? '' : `<pre>${text(reproduce.join('\n'))}</pre>`
  const all = cases
    ? `<details><summary>All ${cases.length} cases</summary>${cases.map(toArticle).join('\n')}</details>`
    : ''
  return `<article class="${outcome}"><h3><span class="${outcome}">${outcome}</span> ${text(titleOf(finding))}</h3><dl>${rows.join('')}</dl>${commands}${all}</article>`
}

function leftBehind({ left }: Report): string {
  const rows = left.map(
    ({ record, madeBy, reason }) =>
      `<tr>${[record, madeBy, reason].map((cell) => `<td>${text(cell)}</td>`).join('')}</tr>`,
  )
  return left.length === 0
    ? ''
    : `<h2>Left behind</h2><table>${headsOf(['Record', 'Made by', 'Why'])}${rows.join('\n')}</table>`
}

const headsOf = (heads: readonly string[]): string =>
  `<thead><tr>${heads.map((head) => `<th scope="col">${head}</th>`).join('')}</tr></thead>`

const toRow = ({ outcome, name, subject, message }: CheckResult): string =>
  `<tr><td class="${outcome}">${outcome}</td><td>${name}</td><td>${text(subject)}</td><td>${text(message)}</td></tr>`

/** For each endpoint and part, the worst outcome and how many checks had it. */
function coverage({ endpoints, checks, parts }: Report): string {
  const checked = parts.filter(({ name }) =>
    checks.some(({ part, endpoints: seen }) => part === name && seen.length > 0),
  )
  const rows = endpoints.map(({ name, requests, reached, obstacle = '' }) => {
    const own = checks.filter((check) => check.endpoints.includes(name))
    const cells = checked.map(({ name: partName }) => {
      const inPart = own.filter(({ part }) => part === partName)
      const worst = OUTCOMES.find((outcome) => countOf(inPart, outcome) > 0)
      return worst ? `<td class="${worst}">${countOf(inPart, worst)} ${worst}</td>` : '<td></td>'
    })
    return `<tr><th scope="row">${text(name)}</th><td>${requests}</td><td class="${reached ? 'passed' : 'skipped'}">${reached ? 'yes' : text(obstacle)}</td>${cells.join('')}</tr>`
  })
  const heads = headsOf(['Endpoint', 'Requests', 'Reached', ...checked.map(({ name }) => name)])
  return `<table>${heads}${rows.join('\n')}</table>`
}
