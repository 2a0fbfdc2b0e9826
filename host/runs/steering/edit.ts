/** This file handles what the user does to the plan of a run that has begun. */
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
import { digestOf } from '../../hash.ts'
import { anchoredSections } from '../../plan/markdown/anchors.ts'
import { normalized } from '../../plan/markdown/blocks.ts'
import { type Edition, editionOf, restored, type Rework, rework } from '../../plan/phases/rework.ts'
import { requireFits } from '../../session/requirements.ts'
import { findRun } from '../adoption/find.ts'
import type { AdoptionServices } from '../adoption/services.ts'
import type { PlanLock } from '../engine/engine.ts'
import type { RunServices } from '../engine/services.ts'
import { startedCount } from '../model/attempts.ts'
import { differenceOf, fileChangeIn, firstAltered, following, reworkOf, triedCount } from '../model/differences.ts'
import type { Run } from '../model/run.ts'
import { editionAt, type FileReading, versionOf } from '../model/versions.ts'
import { requireRoomFor } from '../start/correction.ts'
import { currentOffers } from '../start/draft.ts'
import { runToChange, steer, type SteeringServices } from './steer.ts'

function reworked(run: Run, text: string): Rework {
  if (!run.setup.division) throw new Refusal('run-changed')
  if (text.trim() === '') throw new Refusal('plan-empty')
  requireFits(text, LIMITS.planChars, 'revision-too-long')
  return reworkOf(run, text)
}

export async function previewEdit(services: AdoptionServices, ref: RunRef, typed: string): Promise<EditPreview> {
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

async function applyEdition(
  { engine }: Pick<RunServices, 'engine'>,
  lock: PlanLock,
  run: Run,
  edition: Edition,
  source: PlanEdit['source'],
  answered?: FileReading,
): Promise<void> {
  if (isSameEdition(edition, editionAt(run))) {
    if (answered) await engine.dispatch(run.ref, { type: 'file-declined', answered }, lock)
    return
  }
  requireRoomFor(run, edition)
  const [started, altered] = [startedCount(run), firstAltered(run, edition)]
  await engine.dispatch(run.ref, { type: 'edited', edition, source, at: Date.now(), started, altered, answered }, lock)
}

/**
 * Tells whether this request has been applied already: the version after the one that it began on is what it would
 * make.
 */
function isRepeat(run: Run, { version, text, phases }: EditRequest): boolean {
  const edit = run.edits?.[version]
  if (!edit || normalized(text) !== editionAt(run, version + 1).plan) return false
  const draft = rework(edit.replaced, edit.started, text)
  const remaining = draft.rows.filter(({ started }) => !started)
  const fits = remaining.length === phases.length && remaining.every(({ id }, index) => id === phases[index]!.id)
  return fits && isSameEdition(editionOf(draft, phases), editionAt(run, version + 1))
}

export function editRun(services: SteeringServices, request: EditRequest): Promise<void> {
  const { version, text, phases, answers } = request
  return steer(services, request.run, async (run, lock) => {
    if (isRepeat(run, request)) return
    if (!currentOffers(services.runs, run).edit) throw new Refusal('run-changed')
    if (version !== versionOf(run)) throw new Refusal('plan-edited')
    const answered = answers !== undefined && answers === fileChangeIn(run)?.digest ? run.changedFile : undefined
    await applyEdition(services, lock, run, editionOf(reworked(run, text), phases, triedCount(run)), 'tab', answered)
  })
}

/**
 * Records that a window has the plan's editor open. A window that closes or crashes says nothing, so the record lapses
 * after a while.
 */
export function noteEditor(
  { runs, engine }: Pick<RunServices, 'runs' | 'engine'>,
  ref: RunRef,
  editor: string,
  open: boolean,
): void {
  if (!runs.get(ref)) throw new Refusal('run-not-found')
  engine.dispatch(ref, { type: 'editing', editor, open })
  const lapsesAt = Date.now() + LIMITS.editingSeconds * 1000
  if (open) engine.dispatchAt(ref, { type: 'editing', editor, open: false }, editor, lapsesAt)
}

export async function changeInPlanFile(services: SteeringServices, ref: RunRef): Promise<FileChange | null> {
  return fileChangeIn(await runToChange(services, ref))
}

export function answerForFile(
  services: SteeringServices,
  ref: RunRef,
  digest: string,
  follow: 'run' | 'file',
): Promise<void> {
  return steer(services, ref, async (run, lock) => {
    const { changedFile: answered } = run
    if (!answered || !currentOffers(services.runs, run).edit) throw new Refusal('run-changed')
    if (digest !== fileChangeIn(run)!.digest) throw new Refusal('plan-file-changed')
    if (follow === 'run') await services.engine.dispatch(ref, { type: 'file-declined', answered }, lock)
    else if ('failure' in answered) throw new Refusal(answered.failure.code, answered.failure)
    else await applyEdition(services, lock, run, following(run, answered.plan), 'file', answered)
  })
}

export async function planVersionOf(
  services: AdoptionServices,
  ref: RunRef,
  wanted?: number,
): Promise<RunResults['run.plan']> {
  const run = await findRun(services, ref)
  const version = wanted ?? versionOf(run)
  if (version > versionOf(run)) throw new Refusal('bad-request', { detail: 'version: no such version' })
  const edition = editionAt(run, version)
  const edit = run.edits?.[version - 1]
  return { plan: edition.plan, ...(edit && { difference: differenceOf(edit.replaced, edition, edit.started) }) }
}
