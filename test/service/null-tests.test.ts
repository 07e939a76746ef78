import { describe, expect, test } from 'vitest'
import { defineHandlers, isNotNull, isNull } from '../../src/index.js'
import { idsIn } from '../support/boards.js'
import { pathsIn, served } from '../support/service.js'
import { STORES } from '../support/stores.js'

const jobs = {
  resources: {
    Job: `Field | Type | Required | Server sets | Rules
      id | integer | yes | \`sequence()\` | id
      worker | string or null | no | |
      note | string | no | |
      tags | list of string | no | |
      rank | integer | no | |
      loud | string | no | \`has(self.note) ? self.note.upper() : null\` | derived`,
    Counts: 'Field | Type | Required\ncounts | list of integer | yes',
  },
  endpoints: `Method | Path | Does | Request | Status | Response | Selects | Handler
    POST | /jobs | create Job | Job | 201 | Job | |
    GET | /jobs | list Job | | 200 | Job | |
    GET | /free | list Job | | 200 | Job | \`self.worker == null && !has(self.note)\` |
    PATCH | /jobs/{id} | update Job | Job | 200 | Job | |
    GET | /counts | custom | | 200 | Counts | | count

    Endpoint | Parameter | Field | Meaning
    GET /jobs | free | worker | is null
    GET /jobs | untagged | tags | is null
    GET /jobs | quiet | loud | is null
    GET /jobs | lacking | worker, note | is null
    GET /jobs | sort | rank | sort by`,
}

const handlers = defineHandlers({
  async count({ records }) {
    const wheres = [{ worker: isNull }, { worker: isNotNull }, { rank: isNull }, { tags: isNotNull }, { worker: null }]
    return { counts: await Promise.all(wheres.map((where) => records.Job.count(where))) }
  },
})

describe.each(STORES)('on $name', ({ place }) => {
  test('a parameter, an expression and a handler tell no value from an empty one', async () => {
    const api = await served(jobs, { db: await place(), handlers })
    for (const job of [{ rank: 2 }, { worker: '', note: '', tags: [], rank: 0 }, { worker: null, note: 'n', rank: 1 }])
      await api('POST /jobs', job)
    const found = async (query) => idsIn(await api(`GET /jobs?${query}`))
    expect([await found('free=true'), await found('free=false')]).toEqual([[1, 3], [2]])
    expect([await found('untagged=true'), await found('untagged=false')]).toEqual([[1, 3], [2]])
    expect([await found('quiet=true'), await found('lacking=true')]).toEqual([[1], [1, 3]])
    expect(await found('free=true&sort=rank')).toEqual([3, 1])
    expect(idsIn(await api('GET /free'))).toEqual([1])
    expect(pathsIn(await api('GET /jobs?free=maybe'))).toEqual([422, 'free'])
    expect((await api('GET /counts')).json.counts).toEqual([2, 1, 0, 1, 0])
    await api('PATCH /jobs/2', { worker: null })
    expect(await found('free=true')).toEqual([1, 2, 3])
  })
})
