import { stringifyJson } from '../../base/json.js'
import { toOpenApi } from '../../emit/openapi/to-openapi.js'
import { comment } from '../../infer/yaml-lines.js'
import type { Loaded } from '../../load/loaded.js'
import { loadMarkdown } from '../../load/markdown/load-markdown.js'
import { writeYaml } from '../../load/yaml/write-yaml.js'
import type { Draft } from '../draft.js'
import { keyOf } from '../traffic/observation.js'
import type { Study } from '../traffic/study.js'
import { type Contents, filledMarkdown, wholeMarkdown } from './markdown.js'
import type { Stated } from './moved.js'
import type { Notes } from './notes.js'
import { overlayOf, overlayText } from './overlay.js'
import { unstated } from './unstated.js'

export type FormName = 'overlay' | 'markdown' | 'openapi'

/** How a draft is written. A trial loads the same thing, so the figures are those of the file. */
export interface Form {
  load(draft: Draft): Promise<Loaded>
  write(draft: Draft, notes: Notes, introduction: string): string
}

export function formFor(name: FormName, study: Study, stated: Stated | undefined, asJson: boolean): Form {
  const routes = new Map(study.routes.map((route) => [keyOf(route), route]))
  const openapi = stated?.openapi
  if (stated && openapi) {
    const further = (draft: Draft): Draft => unstated(draft, stated.contract, routes)
    return {
      load: (draft) => openapi.withOverlay(overlayOf(further(draft), routes, stated)),
      write: (draft, notes, introduction) =>
        asJson
          ? stringifyJson(overlayOf(further(draft), routes, stated), 2)
          : overlayText(further(draft), routes, stated, notes, introduction),
    }
  }
  const markdown = (draft: Draft, notes: Notes, introduction: string): string => {
    const contents: Contents = {
      draft,
      routes,
      notes,
      introduction,
      title: `The service at ${new URL(study.origin).hostname}`,
      basePath: study.basePath,
    }
    return stated ? filledMarkdown(contents, stated) : wholeMarkdown(contents)
  }
  return {
    load: async (draft) =>
      loadMarkdown(
        markdown(draft, () => undefined, ''),
        'learned.md',
      ),
    write(draft, notes, introduction) {
      const text = markdown(draft, notes, introduction)
      if (name === 'markdown') return text
      const document = toOpenApi(loadMarkdown(text, 'learned.md').contract).document
      return asJson ? stringifyJson(document, 2) : [...comment(introduction, ''), writeYaml(document)].join('\n')
    },
  }
}
