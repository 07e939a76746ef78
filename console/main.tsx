import { render } from 'preact'
import { App } from './app.js'
import { listenToKeys } from './keys.js'

listenToKeys()
render(<App />, document.body)
