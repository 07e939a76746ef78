import type { PartName } from '../../model/parts.js'

const json = (text: string): string => `\`\`\`json\n${text}\n\`\`\``

/** What to write in each part. Together they make one contract that runs. */
export const PART_EXAMPLES: Readonly<Record<PartName, string>> = {
  purpose: 'People keep their notes here, and archive those that they are done with.',
  resources: `### Note

| Field  | Type   | Format | Required | Allowed values   | Server sets | Rules |
| ------ | ------ | ------ | -------- | ---------------- | ----------- | ----- |
| id     | string | uuid   | yes      |                  | \`uuid()\`    | id    |
| text   | string |        | yes      | 1..500           |             |       |
| status | string |        | yes      | active, archived |             | state |`,
  states: `### Note

| From   | Move    | To       |
| ------ | ------- | -------- |
|        | create  | active   |
| active | archive | archived |`,
  endpoints: `| Method | Path                | Does         | Request | Status | Response |
| ------ | ------------------- | ------------ | ------- | ------ | -------- |
| POST   | /notes              | create Note  | Note    | 201    | Note     |
| GET    | /notes              | list Note    |         | 200    | Note     |
| GET    | /notes/{id}         | read Note    |         | 200    | Note     |
| POST   | /notes/{id}/archive | archive Note |         | 200    | Note     |`,
  authentication: `| Scheme | Kind    | Where            |
| ------ | ------- | ---------------- |
| key    | API key | header X-Api-Key |`,
  events: `| Event        | When        |
| ------------ | ----------- |
| note.created | create Note |

| Setting | Value   |
| ------- | ------- |
| Stream  | /events |`,
  errors: `| Condition | Status | Code      |
| --------- | ------ | --------- |
| invalid   | 422    | invalid   |
| not found | 404    | not_found |

### Error body

${json('{ "code": "${code}", "message": "${message}" }')}`,
  limits: `| Limit     | Value                     |
| --------- | ------------------------- |
| Rate      | 100 per minute per caller |
| Body size | 64 KiB                    |`,
  versioning: `| Setting         | Value              |
| --------------- | ------------------ |
| Selected by     | header Api-Version |
| Default version | v1                 |

| Version |
| ------- |
| v1      |`,
}
