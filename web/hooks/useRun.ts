import { useMutation, useMutationState, useQueryClient } from '@tanstack/react-query'
import type { RequestOf, ReviewRef } from '../../host/contract.ts'
import type { Started } from '../dialogStore.ts'
import { failAs, problemOf } from '../failure.ts'
import { refreshSession, refreshStatus, sessionKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useDialogStore } from './useDialogStore.ts'
import { useHost } from './useHost.ts'
import { discardNote } from './useNote.ts'

export type Run =
  | { kind: 'execute'; request: RequestOf<'execute'> }
  | { kind: 'retry'; review: ReviewRef }
  /** Follows a request that another tab, or this one before a reload, set going. */
  | { kind: 'wait' }

const runKey = (sessionId: string) => [...sessionKey(sessionId), 'run']

/** Starts the session's plan. The outcome reaches the user even if the caller has unmounted by then. */
export function useRun(sessionId: string) {
  const call = useCall()
  const host = useHost()
  const dialog = useDialogStore()
  const queryClient = useQueryClient()

  function send(run: Run) {
    switch (run.kind) {
      case 'execute': return call('execute', run.request)
      case 'retry': return call('retry', { review: run.review })
      case 'wait': return call('wait', { sessionId })
    }
  }

  async function reveal(started: Started): Promise<Started> {
    if (host.currentSession.getSnapshot() !== sessionId) return started
    try {
      if (started.sessionId === sessionId) await host.refreshModel(sessionId).catch(failAs('model-not-shown'))
      else await host.openSession(started.sessionId).catch(failAs('session-not-opened'))
      return started
    } catch (error) {
      return { ...started, warnings: [...started.warnings, problemOf(error)] }
    }
  }

  const isOpen = () => dialog.getSnapshot()?.sessionId === sessionId

  return useMutation({
    mutationKey: runKey(sessionId),
    async mutationFn(run: Run) {
      if (isOpen()) dialog.set({ sessionId })
      const execution = await send(run)
      if (!execution) return null
      if (run.kind !== 'execute' || run.request.note) discardNote(sessionId)
      // A tab that only watches stays where it is.
      return run.kind === 'wait' && !isOpen() ? null : reveal(execution)
    },
    onSuccess(started) {
      if (!started) return refreshSession(queryClient, sessionId)
      if (started.warnings.length > 0) dialog.set({ sessionId, started })
      else if (isOpen()) dialog.set(null)
      return refreshStatus(queryClient, sessionId)
    },
    async onError(error, run) {
      const problem = problemOf(error)
      await refreshSession(queryClient, sessionId)
      const unwatched = run.kind === 'wait' || problem.code === 'compaction-cancelled'
      if (isOpen() || !unwatched) dialog.set({ sessionId, problem })
    },
  })
}

/** What this tab is doing to the session's plan, whichever component started it. */
export function usePendingRun(sessionId: string) {
  return useMutationState({
    filters: { mutationKey: runKey(sessionId), status: 'pending' },
    select: mutation => mutation.state.variables as Run,
  }).at(-1)
}

export function isCompacting(run: Run | undefined) {
  return run?.kind === 'execute' && run.request.route === 'compact'
}
