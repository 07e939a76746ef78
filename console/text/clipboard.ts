export async function copy(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text)
  // Away from loopback, a page that came over plain HTTP has only the older way.
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', supply, { once: true })
  if (!document.execCommand('copy')) throw new Error('The browser would not copy it. Select it below instead.')
}
