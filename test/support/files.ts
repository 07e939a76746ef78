import { contractOf } from './service.js'

/** A contract with a required, bounded file, an optional one with no bounds, and one that a move gives. */
export const FILES_TEXT = contractOf({
  purpose: 'Keeps documents.',
  resources: {
    Folder: `Field | Type | Required | Server sets | Rules
      id | integer | yes | sequence() | id`,
    Doc: `Field | Type | Required | Allowed values | Server sets | Rules
      id | integer | yes | | sequence() | id
      folder | Folder id | no | | | cascade
      note | string | no | ..20 | |
      pages | integer | no | | |
      tags | list of string | no | | |
      state | string | yes | draft, signed | | state
      content | file | yes | 1..2 KiB; image/*, text/*, application/pdf | |
      cover | file | no | | |
      scan | file | no | ..100 | | read-only`,
    Signing: `Field | Type | Required | Allowed values
      scan | file | yes | ..100`,
  },
  states: {
    Doc: `From | Move | To | Sets
      - | create | draft |
      draft | sign | signed | scan = input.scan`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /folders | create Folder | Folder | 201 | Folder
    DELETE | /folders/{id} | delete Folder | | 204 |
    POST | /docs | create Doc | Doc | 201 | Doc
    GET | /docs | list Doc | | 200 | Doc
    GET | /docs/{id} | read Doc | | 200 | Doc
    PATCH | /docs/{id} | update Doc | Doc | 200 | Doc
    PUT | /docs/{id} | replace Doc | Doc | 200 | Doc
    POST | /docs/{id}/sign | sign Doc | Signing | 200 | Doc
    DELETE | /docs/{id} | delete Doc | | 204 |
    GET | /docs/{id}/content | read Doc | | 200 | Doc.content
    GET | /docs/{id}/cover | read Doc | | 200 | Doc.cover
    GET | /docs/{id}/scan | read Doc | | 200 | Doc.scan

    Setting | Value
    Idempotency header | Idempotency-Key`,
  limits: `Limit | Value
    Body size | 1 KiB`,
})

export const part = (content, name = 'a.txt', type = 'text/plain') => new File([content], name, { type })

/** Sends fields and files as a browser would. */
export async function upload(url, line, fields, headers = {}) {
  const [method, path] = line.split(' ')
  const body = new FormData()
  for (const [name, value] of Array.isArray(fields) ? fields : Object.entries(fields)) body.append(name, value)
  const reply = await fetch(url + path, { method, body, headers })
  const text = await reply.text()
  return { status: reply.status, text, json: JSON.parse(text) }
}
