import type { VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import {
  exactNumber,
  type Json,
  type JsonObject,
  own,
  parseJson,
  type ShownField,
  type Suggestion,
  stringifyJson,
} from '../shared.js'
import { Refused } from '../state/controls.js'
import { useMock } from '../state/mock.js'
import { useAnswer } from '../state/use-answer.js'
import { showValue } from '../text/format.js'
import { FileField } from './file-field.js'

/** What has been typed, by field. */
export type Typed = ReadonlyMap<string, string>

const MOST_ROWS = 12

const textOf = ({ entry }: ShownField, value: Json | undefined): string =>
  value === undefined || value === null ? '' : entry === 'JSON' ? stringifyJson(value, 2) : showValue(value)

/** An empty box is no value, but where a field must have some text. */
function valueIn({ name, entry, required }: ShownField, text: string): Json {
  if (entry === 'text') return text === '' && !required ? null : text
  if (text.trim() === '') return null
  // What is no number is sent as it is, and the contract's own words refuse it.
  if (entry === 'number') return /^\s*-?\d+(\.\d+)?(e[-+]?\d{1,2})?\s*$/i.test(text) ? exactNumber(text.trim()) : text
  try {
    return parseJson(text)
  } catch {
    throw new Refused(422, { detail: `${name} is not JSON.`, fields: [{ path: `/${name}`, message: 'is not JSON' }] })
  }
}

export const valuesIn = (fields: readonly ShownField[], typed: Typed): JsonObject =>
  Object.fromEntries(
    fields.flatMap((field) => {
      const text = typed.get(field.name)
      return text === undefined ? [] : [[field.name, valueIn(field, text)]]
    }),
  )

interface Props {
  readonly fields: readonly ShownField[]
  readonly record: JsonObject
  readonly typed: Typed
  readonly error: unknown
  readonly isFixed: (field: ShownField) => boolean
  /** The control that lists the records which a field could name. */
  readonly suggestionsFor: (field: string) => string
  readonly onType: (typed: Typed) => void
  /** Saves one of the record's files. A record that is not stored yet has none. */
  readonly onDownload?: (field: string, name: string) => void
}

export function RecordFields({
  fields,
  record,
  typed,
  error,
  isFixed,
  suggestionsFor,
  onType,
  onDownload,
}: Props): VNode {
  // What the record had when it was opened comes first, and stays in its place.
  const [first] = useState(record)
  const rank = ({ name, rules }: ShownField): number =>
    rules.includes('id') ? 0 : (own(first, name) ?? null) === null ? 2 : 1
  const violations = error instanceof Refused ? error.fields : []
  return (
    <>
      {fields
        .toSorted((a, b) => rank(a) - rank(b))
        .map((field) => {
          const { name } = field
          const wrong = violations.filter(({ path }) => `${path}/`.startsWith(`/${name}/`))
          const fault = wrong.map(({ path, message }) => `${path.slice(1)} ${message}.`).join(' ')
          const without = new Map([...typed].filter(([other]) => other !== name))
          if (field.file)
            return (
              <FileField
                key={name}
                field={field}
                isChosen={Boolean(typed.get(name))}
                held={typed.get(name) === '' ? undefined : own(record, name)}
                isFixed={isFixed(field)}
                fault={fault}
                onChoose={(file) => onType(file ? without.set(name, stringifyJson(file)) : without)}
                onClear={() => onType(without.set(name, ''))}
                onDownload={onDownload}
              />
            )
          const held = textOf(field, own(record, name))
          return (
            <Field
              key={name}
              field={field}
              text={typed.get(name) ?? held}
              held={held}
              suggestions={suggestionsFor(name)}
              isFixed={isFixed(field)}
              fault={fault}
              onText={(text) => onType(text === held ? without : without.set(name, text))}
            />
          )
        })}
    </>
  )
}

interface FieldProps {
  readonly field: ShownField
  readonly text: string
  /** The text of the value that the record has. */
  readonly held: string
  readonly suggestions: string
  readonly isFixed: boolean
  readonly fault: string
  readonly onText: (text: string) => void
}

function Field({ field, text, held, suggestions, isFixed, fault, onText }: FieldProps): VNode {
  const { name, type, entry, freeStates, isLink, required, rules, serverSets, description } = field
  const choices = freeStates ? [...new Set([held, ...freeStates])].filter(Boolean) : field.choices
  const id = useId()
  const common = {
    id,
    value: text,
    'aria-invalid': fault !== '',
    'aria-describedby': `${id}-about`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onText(currentTarget.value),
  }
  const box = { ...common, readOnly: isFixed, spellcheck: false, placeholder: serverSets ? 'The server sets this' : '' }
  const lines = text.split(/\r\n?|\n/).length
  // A single line would lose a text's breaks. The box stays tall while they are edited.
  const [hadBreaks] = useState(lines > 1)
  const isTall = entry === 'JSON' || hadBreaks || lines > 1
  return (
    <div class="field">
      <label for={id} title={description}>
        {name}
      </label>
      <small id={`${id}-about`}>{[type, ...(required ? [] : ['optional']), ...rules].join(' · ')}</small>
      {choices && !isFixed ? (
        <select {...common}>
          {!(freeStates && held) && <option value="" />}
          {choices.map((choice) => (
            <option key={choice} value={textOf(field, choice)}>
              {showValue(choice)}
            </option>
          ))}
        </select>
      ) : isTall ? (
        <textarea {...box} rows={Math.min(MOST_ROWS, lines)} />
      ) : (
        <input {...box} type="text" autocomplete="off" list={`${id}-ids`} />
      )}
      {isLink && !isFixed && <Suggestions id={`${id}-ids`} control={suggestions} />}
      {field.fill !== undefined && (
        <small>
          Older records were filled with <code>{field.fill}</code>
        </small>
      )}
      {fault && <p class="fault">{fault}</p>}
    </div>
  )
}

/** The newest records that a field could name. */
function Suggestions({ id, control }: { id: string; control: string }): VNode {
  const { value: suggestions = [] } = useAnswer<Suggestion[]>(control, useMock().pulse.records)
  return (
    <datalist id={id}>
      {suggestions.map(({ value, label }) => (
        <option value={showValue(value)}>{showValue(label ?? '')}</option>
      ))}
    </datalist>
  )
}
