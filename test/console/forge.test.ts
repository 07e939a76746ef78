import { expect, test } from 'vitest'
import { forge } from '../support/forge.js'
import { mocked } from '../support/service.js'

test('the console opens each endpoint, and its examples find records through references', async () => {
  const api = await forge({ fill: 3 }, mocked)
  const ask = (control, query) =>
    api(`GET /_ninefold/console/${control}?${new URLSearchParams({ caller: 'ada', ...query })}`)
  expect((await ask('overview')).status).toBe(200)
  for (const endpoint of [
    'GET /health',
    'POST /labels/count',
    'POST /labels/filter',
    'POST /repos/{repo.org.name}/{repo.name}/issues',
    'GET /repos/{repo.org.name}/{repo.name}/issues/{number}',
    'GET /repos/{issue.repo.org.name}/{issue.repo.name}/comments/{id}',
  ]) {
    expect((await ask('endpoint', { endpoint })).status).toBe(200)
    const { method, target, body } = (await ask('example', { endpoint })).json.request
    expect((await api(`${method} ${target}`, body && JSON.parse(body))).status, endpoint).toBeLessThan(300)
  }
})
