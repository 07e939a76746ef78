import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { FIELD_RULES, RULES } from '../../src/model/field-rules.js'
import { type Json, type JsonObject, type OpenedRecord, parseJson, type ShownField, stringifyJson } from '../shared.js'
import { ask, withQuery } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { useAnswer } from '../state/use-answer.js'
import { saveFile } from '../text/files.js'
import { Countdown } from '../widgets/clock.js'
import { JsonView } from '../widgets/code.js'
import { Dialog } from '../widgets/dialog.js'
import { Form } from '../widgets/form.js'
import { Trouble } from '../widgets/trouble.js'
import { RecordFields, type Typed, valuesIn } from './record-fields.js'

interface Props {
  readonly resource: string
  readonly fields: readonly ShownField[]
  readonly onClose: () => void
}

const hasAny = ({ rules }: ShownField, wanted: readonly string[]): boolean =>
  rules.some((rule) => wanted.includes(rule))

const NEVER_GIVEN = ['derived', 'recomputed', 'state']
const NEVER_CHANGED = [...NEVER_GIVEN, ...FIELD_RULES.filter((rule) => RULES[rule].isFixed)]

export function NewRecord({ resource, fields, onClose }: Props): VNode {
  const { caller } = useMock()
  const { value: example } = useAnswer<JsonObject>(withQuery('GET console/blank', { resource, caller }))
  const [typed, setTyped] = useState<Typed>(new Map())
  const { run, error } = useAction()
  const given = fields.filter(
    (field) => !field.serverSets && !hasAny(field, caller ? [...NEVER_GIVEN, 'tenant', 'owner'] : NEVER_GIVEN),
  )
  const create = async (): Promise<string> => {
    const values = Object.entries({ ...example, ...valuesIn(given, typed) }).filter(
      ([name, value]) => value !== null || given.some((field) => field.name === name && field.required),
    )
    await ask(withQuery('POST console/records', { resource, caller }), Object.fromEntries(values))
    onClose()
    return `Created the ${resource}.`
  }
  return (
    <Dialog drawer title={`New ${resource}`} onClose={onClose}>
      {example && (
        <Form class="sheet" onSubmit={() => run(create)}>
          <div class="padded stack">
            <RecordFields
              fields={given}
              record={example}
              typed={typed}
              error={error}
              isFixed={() => false}
              onType={setTyped}
            />
          </div>
          <footer>
            <Trouble error={error} />
            <span class="grows quiet">{caller && `As ${caller}`}</span>
            <button type="submit" class="primary">
              Create
            </button>
          </footer>
        </Form>
      )}
    </Dialog>
  )
}

export function OpenRecord({ seq, resource, fields, onClose }: Props & { seq: string }): VNode {
  const { caller, pulse } = useMock()
  const control = (name: string, more?: { move: string }): string => withQuery(name, { seq, caller, ...more })
  const { value: opened, error: missing } = useAnswer<OpenedRecord>(control('GET console/record'), pulse.records)
  const [typed, setTyped] = useState<Typed>(new Map())
  const [isSure, setSure] = useState(false)
  const { run, error } = useAction()
  const leave = async (done: Promise<unknown>, message: string): Promise<string> => {
    await done
    onClose()
    return message
  }
  const save = (): void =>
    run(() => leave(ask(control('PATCH console/record'), valuesIn(fields, typed)), `Saved the ${resource}.`))
  const remove = (): void => run(() => leave(ask(control('DELETE console/record')), `Deleted the ${resource}.`))
  const download = (field: string, name: string): void =>
    run(async () => {
      saveFile(name, await ask<string>(withQuery('GET console/file', { seq, field })))
      return undefined
    })
  const state = fields.find((field) => hasAny(field, ['state']))?.name ?? ''
  const move = (name: string, input: () => Json, to: string): void =>
    run(async () => {
      // A move named `update` is made by sending the new state.
      if (name === 'update') await ask(control('PATCH console/record'), Object.fromEntries([[state, to]]))
      else await ask(control('POST console/move', { move: name }), input())
      return `Made the move “${name}”.`
    })
  return (
    <Dialog drawer title={resource} onClose={onClose}>
      {opened && opened.moves.length > 0 && (
        <Moves key={opened.moves.map((each) => each.move).join()} opened={opened} onMove={move} />
      )}
      <Form class="sheet" onSubmit={save}>
        <div class="padded stack">
          {opened && (
            <>
              <RecordFields
                fields={fields}
                record={opened.record}
                typed={typed}
                error={error}
                isFixed={(field) => hasAny(field, NEVER_CHANGED)}
                onType={setTyped}
                onDownload={download}
              />
              <details>
                <summary>As JSON</summary>
                <JsonView value={opened.record} />
              </details>
            </>
          )}
        </div>
        <footer>
          <Trouble error={error ?? missing} />
          <button
            type="button"
            class="danger"
            onClick={() => (isSure ? remove() : setSure(true))}
            onBlur={() => setSure(false)}
          >
            {isSure ? 'Really delete' : 'Delete'}
          </button>
          <span class="grows" />
          <button type="submit" class="primary" disabled={typed.size === 0}>
            Save
          </button>
        </footer>
      </Form>
    </Dialog>
  )
}

interface MovesProps {
  readonly opened: OpenedRecord
  readonly onMove: (name: string, input: () => Json, to: string) => void
}

/** A move that takes input first shows a box for it. */
function Moves({ opened: { moves, due }, onMove }: MovesProps): VNode {
  const [asking, setAsking] = useState<{ move: string; text: string }>()
  const choices = moves.flatMap((each) =>
    each.move === 'update' ? each.to.map((to) => ({ ...each, to: [to] })) : each,
  )
  return (
    <section class="moves" aria-label="Moves">
      {choices.map(({ move, to, input }) => (
        <button
          key={move + to}
          type="button"
          aria-expanded={input === undefined ? undefined : asking?.move === move}
          onClick={() =>
            input === undefined
              ? onMove(move, () => ({}), to.join())
              : setAsking({ move, text: stringifyJson(input, 2) })
          }
        >
          {move}
          {input !== undefined && '…'} <small>→ {to.join(' or ')}</small>
        </button>
      ))}
      {due !== undefined && (
        <small>
          A timed move is due <Countdown to={due} />.
        </small>
      )}
      {asking && (
        <Form class="stack" onSubmit={() => onMove(asking.move, () => parseJson(asking.text), '')}>
          <textarea
            aria-label={`Input of ${asking.move}`}
            rows={Math.min(8, asking.text.split('\n').length)}
            spellcheck={false}
            value={asking.text}
            onInput={({ currentTarget }) => setAsking({ ...asking, text: currentTarget.value })}
          />
          <button type="submit" class="primary">
            Make the move
          </button>
        </Form>
      )}
    </section>
  )
}
