import { useEffect, useState } from 'preact/hooks'
import { withQuery } from './controls.js'
import { mayLeave } from './unsaved.js'

/** Where the page is. It is all in the address, so that any view can be kept or sent to someone. */
export interface Route {
  readonly view: string
  readonly params: Readonly<Record<string, string | undefined>>
}

export const linkTo = (view: string, params: Parameters<typeof withQuery>[1] = {}): string =>
  withQuery(`#/${view}`, params)

/** Goes there without a step in the history, as for each letter typed into a filter. */
export const shiftTo = (link: string): void => location.replace(link)

function present(): Route {
  const [, view = '', query] = /^#\/(\w*)\??(.*)$/.exec(location.hash) ?? []
  return { view, params: Object.fromEntries(new URLSearchParams(query)) }
}

export function useRoute(): Route {
  const [route, setRoute] = useState(present)
  useEffect(() => {
    let shown = location.hash
    const follow = (): void => {
      if (location.hash === shown) return
      if (mayLeave()) {
        shown = location.hash
        setRoute(present())
      } else {
        // Back cannot be stopped, so the address is put back instead.
        history.pushState(null, '', shown)
      }
    }
    addEventListener('hashchange', follow)
    setRoute(present())
    return () => removeEventListener('hashchange', follow)
  }, [])
  return route
}
