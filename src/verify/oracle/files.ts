import { own } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import { type FileDescription, isFile } from '../../model/files.js'
import { contentOfSample, isSampleFile } from '../../schema/samples/files.js'
import { nameOfAttachment } from '../../wire/download.js'
import { essenceOf } from '../../wire/media-type.js'
import { type HttpReply, type HttpRequest, headerOf } from '../exchange/message.js'
import { claimOn, showValue, type Verdict, verdictIf } from '../exchange/verdict.js'
import type { Forecast } from './forecast.js'
import type { Entry } from './ledger.js'

/** The file of a record that an endpoint serves, if the record is known to have one. */
export function fileServedBy({ response }: Endpoint, { fields, unseen }: Entry): FileDescription | undefined {
  const file = response.kind === 'file' && !unseen.has(response.field) ? own(fields, response.field) : undefined
  return isFile(file) ? file : undefined
}

/** Adds `not found` if the endpoint serves a file that the record lacks, or may lack. */
export function checkHasFile(forecast: Forecast, endpoint: Endpoint, target: Entry): void {
  const { response } = endpoint
  if (response.kind !== 'file' || fileServedBy(endpoint, target)) return
  forecast.refusals.push({
    ...claimOn('wrong_file', endpoint),
    error: 'not found',
    why: `the ${target.resource.name} has no ${response.field}`,
    optional: target.unseen.has(response.field),
  })
}

/** Checks a reply that sends the whole of a record's file against the file that was last sent. */
export function judgeFile(endpoint: Endpoint, target: Entry, { method }: HttpRequest, reply: HttpReply): Verdict[] {
  const file = fileServedBy(endpoint, target)
  if (!file || reply.status !== 200) return []
  const claim = claimOn('wrong_file', endpoint)
  const [type, disposition] = [headerOf(reply, 'content-type'), headerOf(reply, 'content-disposition')]
  const verdicts = [
    verdictIf(claim, essenceOf(type ?? '') === file.type, `the type ${file.type}`, showValue(type)),
    verdictIf(
      claimOn('file_served_active', endpoint),
      !isSampleFile(file) || nameOfAttachment(disposition ?? '') === file.name,
      `an attachment called ${file.name}`,
      showValue(disposition),
    ),
  ]
  if (method === 'HEAD') return verdicts
  const isSame = reply.body.length === file.size && (!isSampleFile(file) || reply.body.equals(contentOfSample(file)))
  return [
    ...verdicts,
    verdictIf(claim, isSame, `the ${file.size} bytes of ${file.name}`, `${reply.body.length} other bytes`),
  ]
}
