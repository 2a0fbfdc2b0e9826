import { useMutation, useMutationState } from '@tanstack/react-query'
import type { RequestOf, ReviewRef, Stage } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { isOpenOn, type Started } from '../flow.ts'
import { sessionKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useKeptChoices } from './useChoices.ts'
import { useFlowStore } from './useFlow.ts'
import { useHost } from './useHost.ts'
import { useNotes } from './useNote.ts'
import { useRefresh } from './useRefresh.ts'

type Action =
  | { kind: 'execute'; request: RequestOf<'execute'> }
  | { kind: 'retry'; review: ReviewRef }
  /** Follows a request that another tab, or this one before a reload, set going. */
  | { kind: 'wait' }

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newRequestId = () => crypto.getRandomValues(new Uint32Array(4)).join('-')

const stageOf = (action: Action): Stage =>
  action.kind === 'execute' && action.request.route === 'compact' ? 'compacting' : 'starting'

/** Starts the session's plan. The outcome reaches the user even if the caller has unmounted by then. */
export function useRun(sessionId: string) {
  const call = useCall()
  const host = useHost()
  const flow = useFlowStore()
  const notes = useNotes()
  const choices = useKeptChoices()
  const refresh = useRefresh()
  const mutationKey = [...sessionKey(sessionId), 'run']

  function ask(action: Action) {
    switch (action.kind) {
      case 'execute':
        return call('execute', {
          fileUnchanged: true,
          ...action.request,
          unedited: action.request.revision === undefined,
        })
      case 'retry':
        return call('retry', { review: action.review })
      case 'wait':
        return call('wait', { sessionId })
    }
  }

  async function reveal(started: Started): Promise<Started> {
    if (host.currentSession.getSnapshot() !== sessionId) return started
    try {
      if (started.sessionId !== sessionId) await host.openSession(started.sessionId)
      return started
    } catch (error) {
      return { ...started, warnings: [...started.warnings, problemOf(error)] }
    }
  }

  const { mutate: run } = useMutation({
    mutationKey,
    async mutationFn(action: Action) {
      flow.send(sessionId, { type: 'run-requested' })
      const execution = await ask(action)
      if (!execution) return null
      if (action.kind === 'execute') notes.discard(action.request.review, action.request.note)
      // A tab that only watches stays where it is.
      return action.kind === 'wait' && !isOpenOn(flow.getSnapshot(), sessionId) ? null : reveal(execution)
    },
    onSuccess(started, action) {
      if (action.kind === 'execute') choices.write(action.request.review, undefined)
      if (started) flow.send(sessionId, { type: 'run-started', started })
      return refresh({ type: started ? 'run-started' : 'session-changed', sessionId })
    },
    async onError(error, action) {
      const problem = problemOf(error)
      await refresh({ type: 'session-changed', sessionId })
      flow.send(sessionId, {
        type: 'failed',
        problem,
        quiet: action.kind === 'wait' || problem.code === 'compaction-cancelled',
      })
    },
  })

  /** What this tab is doing to the session's plan, whichever component started it. */
  const underWay = useMutationState({
    filters: { mutationKey, status: 'pending' },
    select: mutation => mutation.state.variables as Action,
  }).at(-1)

  /** It names this tab's request, which it may overtake on the way to the host. */
  function cancel(review: ReviewRef) {
    const requestId = underWay?.kind === 'execute' ? underWay.request.requestId : undefined
    call('cancel', { review, requestId }).catch(error =>
      flow.send(sessionId, { type: 'failed', problem: problemOf(error) }),
    )
  }

  return { run, cancel, pending: underWay && stageOf(underWay) }
}
