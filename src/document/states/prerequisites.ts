import { member } from '../../infer/names.js'
import { actionInput } from '../endpoints/action-inputs.js'
import type { Endpoint, Service } from '../service.js'
import { tickedIn } from '../text/sentence.js'
import { FAILURE } from '../text/statuses.js'

const LACKS =
  /\b(?:has no|without(?: an?)?|lacks(?: an?)?) `(\w+)`|`(\w+)` (?:is (?:still )?(?:null|empty|missing|not (?:yet )?set))/
const NEEDS =
  /`(\w+)` (?:must|has to) (?:already )?(?:be|have been) (?:set|present|filled in)\b|\b(?:requires|needs) (?:an? )?`(\w+)` to (?:be|have been) set/

/** The guard of a move that needs one of the record's fields to have a value, and the error for when it has none. */
export function prerequisiteOf(service: Service, action: Endpoint): { onlyIf: string; otherwise: string } | undefined {
  for (const sentence of action.route.sentences) {
    const status = sentence.plain.match(FAILURE)?.[0]
    const name =
      (NEEDS.exec(sentence.said) ?? (status ? LACKS.exec(sentence.said) : null))?.slice(1).find(Boolean) ?? ''
    const facts = action.resource.fields.get(name)
    if (!facts || facts.required || facts.readOnly || actionInput(service, action).has(name)) continue
    const code = tickedIn(sentence.said).find((word) =>
      service.document
        .statements('errors')
        .some(
          ({ block, text }) =>
            block.kind === 'entry' &&
            !action.resource.fields.has(word) &&
            tickedIn(text).includes(word) &&
            /_/.test(word),
        ),
    )
    sentence.settle()
    return {
      onlyIf: `${member('self', name)} != null`,
      otherwise: code ?? (status === '400' || status === '422' ? 'invalid' : 'illegal move'),
    }
  }
  return undefined
}
