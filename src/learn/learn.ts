import { Failure } from '../base/failure.js'
import { groupBy } from '../base/group-by.js'
import type { JsonObject } from '../base/json.js'
import { counted } from '../base/quantity.js'
import type { Entry } from '../har/entry.js'
import { readHar } from '../har/read-har.js'
import type { Loaded } from '../load/loaded.js'
import { draftOf } from './draft.js'
import { evidenceFrom } from './evidence.js'
import { type FormName, formFor } from './output/forms.js'
import { movedTo } from './output/moved.js'
import { notesOf, shortfallsOf } from './output/notes.js'
import { groundworkOf, proposeAll } from './propose.js'
import { versionsIn } from './rules/versions.js'
import { type Summary, summaryOf } from './summary.js'
import { otherBasePathOf } from './traffic/base-path.js'
import { isRefusal, isSuccess } from './traffic/observation.js'
import { chooseOrigin, selectFrom, studyOf } from './traffic/study.js'
import { count } from './traffic/values.js'
import { replay } from './trial/replay.js'
import { oldRecordsOf, settingOf } from './trial/setting.js'
import { Trial } from './trial/trial.js'

export interface LearnRequest {
  readonly files: readonly string[]
  readonly stated: Loaded | undefined
  readonly form: FormName
  readonly asJson: boolean
  readonly host: string | undefined
}

export interface Lesson {
  readonly text: string
  /** The records from before the traffic, as a data file. */
  readonly data: JsonObject
  readonly summary: Summary
}

/** Whether an exchange can be put to the twin: its request is all there, and its reply comes to an end. */
const isReplayable = ({ request, reply, status }: Entry): boolean =>
  request.body !== undefined &&
  reply.mediaType !== 'text/event-stream' &&
  (status < 300 || status === 304 || (status >= 400 && status <= 500))

/** Learns rules from recorded traffic. It reads the files and nothing else, and sends no request. */
export async function learnFrom({ files, stated: given, form: formName, asJson, host }: LearnRequest): Promise<Lesson> {
  const traffic = await readHar(files)
  const origin = chooseOrigin(traffic.entries, given?.contract, host)
  const own = traffic.entries.filter((entry) => entry.origin === origin && !entry.path.startsWith('/_ninefold/'))
  if (!own.some((entry) => isSuccess(entry) && isReplayable(entry)))
    throw new Failure(
      `None of the ${counted(own.length, 'request')} to ${origin} succeeded and was recorded whole, so there is nothing to learn from.`,
      own.some((entry) => isRefusal(entry) && entry.status < 404)
        ? 'Sign in, and record the traffic again.'
        : 'Record the traffic again, or name another host with --host.',
    )
  const selected = selectFrom(
    own.filter((entry) => isReplayable(entry) || entry.reply.mediaType === 'text/event-stream'),
  )
  const otherBase = given && otherBasePathOf(selected, given.contract)
  const stated = given && otherBase !== undefined ? await movedTo(otherBase, given) : given
  const [studied, versions] = [new Set(selected), versionsIn(selected)]
  const study = {
    ...studyOf(
      selected.filter((entry) => !versions?.others.has(entry)),
      origin,
      stated?.contract,
    ),
    entries: selected,
  }
  const groundwork = groundworkOf(evidenceFrom(study, stated?.contract))
  const [form, setting] = [formFor(formName, study, stated, asJson), settingOf(groundwork)]
  const isOwn = ({ path }: Entry): boolean =>
    `${path}/`.startsWith(`${study.basePath}/`) || study.tokenRequests.some((one) => one.path === path)
  const judged = own.filter((entry) => isReplayable(entry) && isOwn(entry))
  if (judged.length === 0)
    throw new Failure(
      `No request to ${origin} is below ${study.basePath}, the base path of the contract.`,
      'Name the contract of this service, or leave out --contract.',
    )
  const trial = new Trial(
    (draft) => form.load(draft),
    selected.filter((entry) => isReplayable(entry) && isOwn(entry)),
    setting,
  )
  await proposeAll(groundwork, versions, trial)

  const draft = draftOf(trial.rules)
  const { contract } = await form.load(draft)
  // Past the first gap in what was studied, a record may seem old only because its create was left out.
  const gap = own.find((entry) => isReplayable(entry) && !studied.has(entry))?.began ?? Infinity
  const outcomes =
    trial.outcomes.size === judged.length ? trial.outcomes : await replay(contract, judged, settingOf(groundwork, gap))
  const passedOver = new Map([
    ...traffic.passedOver,
    ['requests to other hosts, or to a mock’s controls', traffic.entries.length - own.length],
    [`requests outside ${study.basePath}`, count(own, (entry) => !isOwn(entry))],
    ['redirects, streams and others that cannot be replayed', count(own, isOwn) - judged.length],
  ])
  const old = oldRecordsOf(groundwork, contract)
  const summary = summaryOf({
    evidence: groundwork.evidence,
    trial,
    contract,
    outcomes,
    passedOver,
    files,
    oldRecords: old.length,
  })
  const source = files
    .map((file, index) => `${file.replace(/^.*[\\/]/, '')}${files.length > 1 ? ` (${index + 1})` : ''}`)
    .join(', ')
  const introduction = `Learned from ${counted(judged.length, 'exchange')} in ${source}, of which these rules reproduce ${summary.reproduced}. Each rule has the entries that it rests on beside it.`
  const data = [...groupBy(old, ([name]) => name)].map(([name, group]) => [
    name,
    group.map(([, record]) => groundwork.evidence.privacy.withoutSecrets(record)),
  ])
  return {
    text: form.write(draft, notesOf([...trial.rules, ...shortfallsOf(study, outcomes)], files), introduction),
    data: Object.fromEntries(data),
    summary,
  }
}
