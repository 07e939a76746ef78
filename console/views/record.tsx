import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { FIELD_RULES, RULES } from '../../src/model/field-rules.js'
import type { Json, JsonObject, OpenedRecord, RecordKey, ShownField } from '../shared.js'
import { ask, type Query, withQuery } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { useUnsaved } from '../state/unsaved.js'
import { useAnswer } from '../state/use-answer.js'
import { saveFile } from '../text/files.js'
import { JsonView } from '../widgets/code.js'
import { Dialog } from '../widgets/dialog.js'
import { Form } from '../widgets/form.js'
import { Trouble } from '../widgets/trouble.js'
import { DeleteQuestion } from './delete-record.js'
import { RecordFields, type Typed, valuesIn } from './record-fields.js'
import { Moves } from './record-moves.js'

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
  const { value: example, error: unmade } = useAnswer<JsonObject>(withQuery('GET console/blank', { resource, caller }))
  const [typed, setTyped] = useState<Typed>(new Map())
  const { run, error } = useAction()
  const release = useUnsaved(typed.size > 0)
  const given = fields.filter(
    (field) =>
      field.freeStates?.length ||
      (!field.serverSets && !hasAny(field, caller ? [...NEVER_GIVEN, 'tenant', 'owner'] : NEVER_GIVEN)),
  )
  const typedFor = (rule: string): string | undefined =>
    typed.get(given.find((field) => hasAny(field, [rule]))?.name ?? '')
  const holder = { tenant: typedFor('tenant'), owner: typedFor('owner') }
  const create = async (): Promise<string> => {
    const values = Object.entries({ ...example, ...valuesIn(given, typed) }).filter(
      ([name, value]) =>
        value !== null || given.some((field) => field.name === name && field.required && !field.freeStates),
    )
    await ask(withQuery('POST console/records', { resource, caller }), Object.fromEntries(values))
    release()
    onClose()
    return `Created the ${resource}.`
  }
  return (
    <Dialog drawer title={`New ${resource}`} onClose={onClose}>
      {!example && <Trouble error={unmade} />}
      {example && (
        <Form class="sheet" onSubmit={() => run(create)}>
          <div class="padded stack">
            <RecordFields
              fields={given}
              record={example}
              typed={typed}
              error={error}
              isFixed={() => false}
              suggestionsFor={(field) => withQuery('GET console/suggestions', { resource, caller, field, ...holder })}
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

/** What has been typed over a record, and the record and the pulse's `data` as they were when the typing began. */
interface Edit {
  readonly typed: Typed
  readonly seen?: JsonObject
  readonly seenIn?: string
}

const NO_EDIT: Edit = { typed: new Map() }

export function OpenRecord({ resource, recordKey, fields, onClose }: Props & { recordKey: RecordKey }): VNode {
  const { caller, pulse } = useMock()
  const control = (name: string, more?: Query): string => withQuery(name, { resource, ...recordKey, caller, ...more })
  const { value: opened, error: missing } = useAnswer<OpenedRecord>(control('GET console/record'), pulse.records)
  const [{ typed, ...begun }, setEdit] = useState(NO_EDIT)
  const [movesMade, setMovesMade] = useState(0)
  const [isDeleting, setDeleting] = useState(false)
  const { run, error, clear } = useAction()
  const isEdited = typed.size > 0
  const release = useUnsaved(isEdited)
  const name = `${resource} ${recordKey.id}`
  const leave = async (done: Promise<unknown>, message: string): Promise<string> => {
    await done
    // The panel stays open if a move's input was typed too, and is not discarded.
    setEdit(NO_EDIT)
    release()
    onClose()
    return message
  }
  const save = (): void => {
    if (!isEdited) return
    run(() =>
      leave(
        ask(control('PATCH console/record'), { changes: valuesIn(fields, typed), ...begun }),
        `Saved the ${resource}.`,
      ),
    )
  }
  const undo = (): void => {
    setEdit(NO_EDIT)
    clear()
  }
  const remove = (): void => run(() => leave(ask(control('DELETE console/record')), `Deleted the ${resource}.`))
  const download = (field: string, file: string): void =>
    run(async () => {
      saveFile(file, await ask<string>(control('GET console/file', { field })))
      return undefined
    })
  const move = (made: string, input: () => Json): void =>
    run(async () => {
      await ask(control('POST console/move', { move: made }), input())
      setMovesMade(movesMade + 1)
      return `Made the move “${made}”.`
    })
  return (
    <Dialog drawer title={name} onClose={onClose}>
      {opened && !missing && opened.moves.length > 0 && (
        <Moves
          key={[movesMade, ...opened.moves.map((each) => each.move)].join()}
          opened={opened}
          isEdited={isEdited}
          onMove={move}
        />
      )}
      <Form class="sheet" onSubmit={save}>
        <div class="padded stack">
          {opened && (!missing || isEdited) && (
            <>
              <RecordFields
                fields={fields}
                record={opened.record}
                typed={typed}
                error={error}
                isFixed={(field) => !field.freeStates?.length && hasAny(field, NEVER_CHANGED)}
                suggestionsFor={(field) => control('GET console/suggestions', { field })}
                onType={(next) =>
                  setEdit({ typed: next, ...(isEdited ? begun : { seen: opened.record, seenIn: pulse.data }) })
                }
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
          <Trouble error={missing ?? error} />
          <button type="button" class="danger" disabled={!opened || Boolean(missing)} onClick={() => setDeleting(true)}>
            Delete…
          </button>
          <span class="grows" />
          {isEdited && (
            <button type="button" class="bare" onClick={undo}>
              Undo the edit
            </button>
          )}
          <button type="submit" class="primary" disabled={!isEdited}>
            Save
          </button>
        </footer>
      </Form>
      {isDeleting && (
        <DeleteQuestion
          name={name}
          effects={control('GET console/delete-effects')}
          onYes={remove}
          onClose={() => setDeleting(false)}
        />
      )}
    </Dialog>
  )
}
