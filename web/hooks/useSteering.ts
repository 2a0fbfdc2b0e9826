import { useMutation } from '@tanstack/react-query'
import type { RequestOf, Run, Slot } from '../../host/contract.ts'
import { noteKeyOf, questionKeyOf } from '../plan/runs.ts'
import { useCall } from './useCall.ts'
import { useKeptChoices } from './useChoices.ts'
import { useFlowStore } from './useFlow.ts'
import { useLanguage } from './useLanguage.ts'
import { useNotes } from './useNote.ts'
import { useRefresh } from './useRefresh.ts'
import { useRunProblem } from './useRunProblem.ts'

export type Action =
  | { kind: 'start'; request: RequestOf<'run.start'> }
  | { kind: 'automatic'; on: boolean }
  | { kind: 'markDone'; slot: Slot }
  | { kind: 'continue' | 'check' | 'restoreTests' | 'acceptTests'; position: number }
  | { kind: 'limit'; tokens: number | null }
  | { kind: 'end' | 'checkAgain' }
  | { kind: 'assess'; request: RequestOf<'run.review'> }

/** Acts on a run from the session `sessionId`. `onDone` gets the session that the action set to work, if any. */
export function useSteering(sessionId: string, run: Run, onDone?: (sessionId: string | undefined) => void) {
  const call = useCall()
  const flow = useFlowStore()
  const notes = useNotes()
  const kept = useKeptChoices()
  const keptFor = (slot: Slot) => kept.read({ review: noteKeyOf(run, slot), earlierDrafts: [] })
  const refresh = useRefresh()
  const language = useLanguage()

  async function start(request: RequestOf<'run.start'>) {
    const key = noteKeyOf(run, request.slot)
    const note = request.note ?? notes.read(key)?.text
    // A request from the preview holds all that was on screen there.
    const { model, phaseCheck: check, unticked, tickedLater } = request.shown ? {} : keptFor(request.slot)
    const started = await call('run.start', { model, check, unticked, tickedLater, ...request, note, language })
    notes.discard(key, note)
    kept.write(key, undefined)
    // The dialog tells of side steps that failed, wherever the user is by then.
    if (started.warnings.length > 0) flow.send(run.ref.sessionId, { type: 'run-started', started })
    return started
  }

  async function ask(action: Action) {
    switch (action.kind) {
      case 'start':
        return start(action.request)
      case 'automatic': {
        // Left to the host, the waiting phase would start without what was chosen for it.
        // The switch does not end a pause, though.
        const slot = run.phases[run.position - 1]?.pauseAfter ? null : run.can.next
        const isPrepared = slot && (notes.read(noteKeyOf(run, slot)) || Object.keys(keptFor(slot)).length > 0)
        const started = action.on && isPrepared && (await start({ slot }))
        const noneLeft = started && run.position === run.count - 1
        return noneLeft ? null : call('run.automatic', { run: run.ref, on: action.on })
      }
      case 'markDone':
        return call('run.markDone', { slot: action.slot })
      case 'continue':
      case 'restoreTests':
      case 'acceptTests':
        return call(`run.${action.kind}`, { run: run.ref, position: action.position })
      case 'check':
        return call('run.check', {
          run: run.ref,
          position: action.position,
          command: run.phases[action.position]!.check!,
        })
      case 'limit':
        return call('run.limit', { run: run.ref, tokens: action.tokens })
      case 'end':
      case 'checkAgain':
        return call(`run.${action.kind}`, { run: run.ref })
      case 'assess': {
        const sent = await call('run.review', action.request)
        notes.discard(questionKeyOf(run), action.request.question)
        return sent
      }
    }
  }

  const { mutate, error, reset, isPending, variables } = useMutation({
    mutationFn: ask,
    onSuccess(result) {
      onDone?.(result?.sessionId)
      return refresh({ type: 'run-changed', sessionId })
    },
    onError: () => refresh({ type: 'session-changed', sessionId }),
  })
  const problem = useRunProblem(sessionId, run.ref, { error, reset })

  return {
    act: mutate,
    underWay: isPending ? variables : undefined,
    problem,
    reset,
  }
}
