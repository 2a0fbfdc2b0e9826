/** What the user does to the plan of a run that has begun. */
import {
  type EditPreview,
  type EditRequest,
  type FileChange,
  LIMITS,
  type PlanEdit,
  type RunRef,
  type RunResults,
} from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { requireFits } from '../../session/requirements.ts'
import type { Services } from '../../services.ts'
import { digestOf } from '../../plan/hash.ts'
import { anchoredSections } from '../../plan/markdown/anchors.ts'
import { normalized } from '../../plan/markdown/blocks.ts'
import { type Edition, editionOf, restored, type Rework, rework } from '../../plan/phases/rework.ts'
import { differenceOf, fileChangeIn, firstAltered, following, triedCount } from '../model/differences.ts'
import { act, drive } from '../engine/driver.ts'
import { findRun } from '../adoption/find.ts'
import { type Run, startedCount } from '../model/run.ts'
import { offersOf } from '../start/attempt.ts'
import { runToChange } from './controls.ts'
import { runKey } from '../engine/store.ts'
import { editionAt, type FileReading, versionOf } from '../model/versions.ts'

function reworked(run: Run, text: string): Rework {
  if (!run.setup.division) throw new Refusal('run-changed')
  if (text.trim() === '') throw new Refusal('plan-empty')
  requireFits(text, LIMITS.planChars, 'revision-too-long')
  return rework(editionAt(run), startedCount(run), text)
}

export async function previewEdit(services: Services, ref: RunRef, typed: string): Promise<EditPreview> {
  const draft = reworked(await findRun(services, ref), typed)
  const { text, rows, disturbed } = draft
  return {
    phases: rows.map(({ stretches: _text, position: _before, ...phase }) => phase),
    sections: anchoredSections(text, text),
    disturbed: disturbed.length > 0 ? { titles: disturbed.map(({ title }) => title), restored: restored(draft) } : null,
  }
}

/** A title may be read anew from the same text, so only the lines count. */
function isSameEdition(...editions: [Edition, Edition]): boolean {
  const [a, b] = editions.map(({ plan, division, checks, pauseAfter }) =>
    digestOf([normalized(plan), division.phases.map(group => group.map(({ line }) => line)), checks, pauseAfter]),
  )
  return a === b
}

async function commit(
  { runs }: Services,
  run: Run,
  edition: Edition,
  source: PlanEdit['source'],
  answered?: FileReading,
): Promise<void> {
  if (isSameEdition(edition, editionAt(run))) {
    if (answered) await runs.commit(run.ref, { type: 'file-declined', answered })
    return
  }
  if (versionOf(run) + 1 >= LIMITS.planVersions) throw new Refusal('too-many-versions', { limit: LIMITS.planVersions })
  requireFits(edition.plan, LIMITS.planChars, 'revision-too-long')
  const [started, altered] = [startedCount(run), firstAltered(run, edition)]
  await runs.commit(run.ref, { type: 'edited', edition, source, at: Date.now(), started, altered, answered })
}

/** Whether the version after the one that this edit began on is its own doing. */
function isRepeat(run: Run, { version, text, phases }: EditRequest): boolean {
  const edit = run.edits?.[version]
  if (!edit || normalized(text) !== editionAt(run, version + 1).plan) return false
  const draft = rework(edit.replaced, edit.started, text)
  const remaining = draft.rows.filter(({ started }) => !started)
  const fits = remaining.length === phases.length && remaining.every(({ id }, index) => id === phases[index]!.id)
  return fits && isSameEdition(editionOf(draft, phases), editionAt(run, version + 1))
}

export function editRun(services: Services, request: EditRequest): Promise<void> {
  const { version, text, phases, answers } = request
  return act(services, request.run, async () => {
    const run = await runToChange(services, request.run)
    if (isRepeat(run, request)) return
    if (!offersOf(services, run).edit) throw new Refusal('run-changed')
    if (version !== versionOf(run)) throw new Refusal('plan-edited')
    const answered = answers !== undefined && answers === fileChangeIn(run)?.digest ? run.changedFile : undefined
    await commit(services, run, editionOf(reworked(run, text), phases, triedCount(run)), 'tab', answered)
  })
}

/** A window that closes or crashes says nothing, so its word lasts only a while. */
export function noteEditor(services: Services, ref: RunRef, editor: string, open: boolean): void {
  const { runs, driving } = services
  if (!runs.get(ref)) throw new Refusal('run-not-found')
  const key = `${runKey(ref)} ${editor}`
  const close = (): void => {
    if (runs.note(ref, { type: 'editing', editor, open: false })) void drive(services, ref)
  }
  if (!open) return close()
  runs.note(ref, { type: 'editing', editor, open })
  driving.later(key, Date.now() + LIMITS.editingSeconds * 1000, close)
}

export async function fileChangeOf(services: Services, ref: RunRef): Promise<FileChange | null> {
  return fileChangeIn(await runToChange(services, ref))
}

export function answerForFile(services: Services, ref: RunRef, digest: string, follow: 'run' | 'file'): Promise<void> {
  return act(services, ref, async () => {
    const run = await runToChange(services, ref)
    const { changedFile: answered } = run
    if (!answered || !offersOf(services, run).edit) throw new Refusal('run-changed')
    if (digest !== fileChangeIn(run)!.digest) throw new Refusal('plan-file-changed')
    if (follow === 'run') await services.runs.commit(ref, { type: 'file-declined', answered })
    else if ('failure' in answered) throw new Refusal(answered.failure.code, answered.failure)
    else await commit(services, run, following(run, answered.plan), 'file', answered)
  })
}

export async function planOf(services: Services, ref: RunRef, wanted?: number): Promise<RunResults['run.plan']> {
  const run = await findRun(services, ref)
  const version = wanted ?? versionOf(run)
  if (version > versionOf(run)) throw new Refusal('bad-request', { detail: 'version: no such version' })
  const edition = editionAt(run, version)
  const edit = run.edits?.[version - 1]
  return { plan: edition.plan, ...(edit && { difference: differenceOf(edit.replaced, edition, edit.started) }) }
}
