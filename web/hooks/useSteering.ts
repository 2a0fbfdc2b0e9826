import { useMutation } from '@tanstack/react-query'
import type { Answer, RequestOf, Run, Slot } from '../../host/contract.ts'
import { questionKeyOf } from '../plan/runs.ts'
import { useCall } from './useCall.ts'
import { useNotes } from './useNote.ts'
import { useRefresh } from './useRefresh.ts'
import { useRunProblem } from './useRunProblem.ts'
import { useStarts } from './useStarts.ts'

export type Action =
  | { kind: 'start'; request: RequestOf<'run.start'> }
  | { kind: 'automatic'; on: boolean }
  | { kind: 'markDone'; slot: Slot }
  | { kind: 'continue' | 'check' | 'restoreTests' | 'acceptTests' | 'withdrawFixes'; position: number }
  | { kind: 'limit'; tokens: number | null }
  | { kind: 'end' | 'checkAgain' | 'resume' }
  | { kind: 'answer'; callId: string; answers: Answer[] }
  | { kind: 'assess'; request: RequestOf<'run.review'> }

/** Acts on a run from the session `sessionId`. `onDone` gets the session that the action set to work, if any. */
export function useSteering(sessionId: string, run: Run, onDone?: (sessionId: string | undefined) => void) {
  const call = useCall()
  const notes = useNotes()
  const starts = useStarts()
  const refresh = useRefresh()

  async function ask(action: Action) {
    switch (action.kind) {
      case 'start':
        return starts.start(run, action.request)
      case 'automatic':
        return action.on ? starts.switchOn(run) : call('run.automatic', { run: run.ref, on: false })
      case 'resume':
        return starts.resume(run)
      case 'answer':
        return call('run.answer', {
          run: run.ref,
          position: run.position,
          callId: action.callId,
          answers: action.answers,
        })
      case 'markDone':
        return call('run.markDone', { slot: action.slot })
      case 'continue':
      case 'restoreTests':
      case 'acceptTests':
      case 'withdrawFixes':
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
