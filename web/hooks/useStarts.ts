import type { RequestOf, Run, Slot } from '../../host/contract.ts'
import { noteKeyOf } from '../plan/runs.ts'
import { useCall } from './useCall.ts'
import { useKeptChoices } from './useChoices.ts'
import { useFlowStore } from './useFlow.ts'
import { useLanguage } from './useLanguage.ts'
import { useNotes } from './useNote.ts'

/** Starts a run's phases with the note and the choices that this browser keeps for them. */
export function useStarts() {
  const call = useCall()
  const flow = useFlowStore()
  const notes = useNotes()
  const kept = useKeptChoices()
  const language = useLanguage()
  const keptFor = (run: Run, slot: Slot) => kept.read({ review: noteKeyOf(run, slot), earlierDrafts: [] })

  async function start(run: Run, request: RequestOf<'run.start'>) {
    const key = noteKeyOf(run, request.slot)
    const note = request.note ?? notes.read(key)?.text
    // A request from the preview holds all that was on screen there.
    const { model, phaseCheck: check, unticked, tickedLater } = request.shown ? {} : keptFor(run, request.slot)
    const started = await call('run.start', { model, check, unticked, tickedLater, ...request, note, language })
    notes.discard(key, note)
    kept.write(key, undefined)
    // The dialog tells of side steps that failed, wherever the user is by then.
    if (started.warnings.length > 0) flow.send(run.ref.sessionId, { type: 'run-started', started })
    return started
  }

  /** Left to the host, the waiting phase would start without what was chosen for it. A pause is not ended so. */
  async function startIfPrepared(run: Run): Promise<boolean> {
    const slot = run.phases[run.position - 1]?.pauseAfter ? null : run.can.next
    const isPrepared = slot && (notes.read(noteKeyOf(run, slot)) || Object.keys(keptFor(run, slot)).length > 0)
    if (isPrepared) await start(run, { slot })
    return Boolean(isPrepared)
  }

  /** Has the run go on by itself. For one that a restart has paused, that is to resume it. */
  async function switchOn(run: Run) {
    const hasStarted = await startIfPrepared(run)
    if (!hasStarted && run.canResume && run.automatic === 'paused') return call('run.resume', { run: run.ref })
    const noneLeft = hasStarted && run.position === run.count - 1
    return noneLeft ? null : call('run.automatic', { run: run.ref, on: true })
  }

  const resume = (run: Run) => (run.automatic === 'paused' ? switchOn(run) : call('run.resume', { run: run.ref }))

  return { start, switchOn, resume }
}
