import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { ChosenFile } from '../shared.js'
import { readChosen } from '../text/files.js'
import { Trouble } from './trouble.js'

interface Props {
  readonly id: string
  /** The media types to offer. */
  readonly types: readonly string[] | undefined
  /** Whether the form holds a file. When it lets go of one, the chooser is emptied too. */
  readonly isChosen: boolean
  /** Is given nothing when the choice is taken back. */
  readonly onChoose: (file: ChosenFile | undefined) => void
}

export function FileChooser({ id, types, isChosen, onChoose }: Props): VNode {
  const [{ ready, error }, setProgress] = useState<{ ready?: string; error?: unknown }>({})
  const input = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => {
    if (isChosen || ready === undefined || !input.current) return
    input.current.value = ''
    setProgress({})
  }, [isChosen])
  const take = (chosen: ChosenFile): void => {
    onChoose(chosen)
    setProgress({ ready: chosen.name })
  }
  const choose = (file: File | undefined): void => {
    setProgress({})
    onChoose(undefined)
    if (file) readChosen(file).then(take, (failure: unknown) => setProgress({ error: failure }))
  }
  return (
    <>
      <input
        ref={input}
        id={id}
        type="file"
        accept={types?.join()}
        onChange={({ currentTarget }) => choose(currentTarget.files?.[0])}
      />
      {ready !== undefined && <small>{ready} is ready.</small>}
      <Trouble error={error} />
    </>
  )
}
