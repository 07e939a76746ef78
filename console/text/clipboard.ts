/** Copies a text that may be yet to come. Safari lets a page copy only while the click lasts, so it is promised at once. */
export async function copy(coming: Promise<string>): Promise<void> {
  if (isSecureContext) {
    const content = coming.then((text) => new Blob([text], { type: 'text/plain' }))
    await Promise.all([content, navigator.clipboard.write([new ClipboardItem({ 'text/plain': content })])])
    return
  }
  // Away from loopback, a page that came over plain HTTP has only the older way.
  const text = await coming
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', supply, { once: true })
  if (!document.execCommand('copy')) throw new Error('The browser would not copy it. Select it below instead.')
}
