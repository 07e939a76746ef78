import { loadDocument } from '../../src/document/load-document.js'

/** What is read and guessed of each subject in a document's text. */
export function notesOn(text) {
  const notes = {}
  for (const { kind, subject, message } of loadDocument(text, 'spec.md').document.notes)
    if (kind === 'reading' || kind === 'guess')
      notes[subject] = [notes[subject], kind === 'guess' ? `guess: ${message}` : message].filter(Boolean).join(' | ')
  return notes
}
