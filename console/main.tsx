import { render } from 'preact'
import { App } from './app.js'
import { listenToKeys } from './keys.js'
import { ignoreRepeats } from './repeats.js'
import { guardUnloading } from './state/unsaved.js'

listenToKeys()
ignoreRepeats()
guardUnloading()
render(<App />, document.body)
