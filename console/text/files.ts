import { type ChosenFile, LARGEST_FILE } from '../shared.js'

/** Reads a file that the user has chosen. */
export function readChosen(file: File): Promise<ChosenFile> {
  const { name, size } = file
  if (size > LARGEST_FILE) return Promise.reject(new Error(`${name} is too large for the console. Send it with curl.`))
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onerror = () => reject(reader.error)
    reader.onload = () => {
      const [, base64 = ''] = String(reader.result).split(';base64,')
      resolve({ name, type: file.type || 'application/octet-stream', size, base64 })
    }
    reader.readAsDataURL(file)
  })
}

/** Has the browser save a file. It is given no type of its own, so that it is never shown as a page of this origin. */
export function saveFile(name: string, base64: string): void {
  const text = atob(base64)
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
