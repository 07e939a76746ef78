import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import { type ChosenFile, isFile, type Json, type ShownField } from '../shared.js'
import { counted } from '../text/format.js'
import { FileChooser } from '../widgets/file-chooser.js'

interface Props {
  readonly field: ShownField
  /** The file that the record has. */
  readonly held: Json | undefined
  readonly isChosen: boolean
  readonly isFixed: boolean
  readonly fault: string
  readonly onChoose: (file: ChosenFile | undefined) => void
  readonly onClear: () => void
  readonly onDownload?: (field: string, name: string) => void
}

/** A record's file, to download, replace or remove. */
export function FileField({ field, held, isChosen, isFixed, fault, onChoose, onClear, onDownload }: Props): VNode {
  const { name, file, required, rules, description } = field
  const id = useId()
  return (
    <div class="field">
      <label for={id} title={description}>
        {name}
      </label>
      <small>{['file', ...(required ? [] : ['optional']), ...rules].join(' · ')}</small>
      {!isFixed && <FileChooser id={id} types={file?.types} isChosen={isChosen} onChoose={onChoose} />}
      {isFile(held) && onDownload && (
        <p>
          <button type="button" onClick={() => onDownload(name, held.name)}>
            Download {held.name}
          </button>{' '}
          <small>
            {held.type}, {counted(held.size, 'byte')}
          </small>{' '}
          {!required && !isFixed && (
            <button type="button" class="bare" onClick={onClear}>
              Remove
            </button>
          )}
        </p>
      )}
      {fault && <p class="fault">{fault}</p>}
    </div>
  )
}
