import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import type { DialogData, ReviewRef } from '../../host/contract.ts'
import { asTyped } from '../plan/revision.ts'
import { replaceUnusedEdit, setDiscarded, type UnusedEdit } from '../plan/typing.ts'
import { sessionKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useFlow } from './useFlow.ts'
import { useLanguage } from './useLanguage.ts'
import { useRefresh } from './useRefresh.ts'
import { useDiscarded } from './useUnusedEdit.ts'

/** The text comes back with its sections, since the field may have moved on. */
export function useSections(review: ReviewRef, text: string, enabled: boolean) {
  const call = useCall()
  return useQuery({
    queryKey: ['sections', review, text],
    queryFn: async ({ signal }) => ({ text, sections: await call('sections', { review, text }, signal) }),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
    enabled,
  })
}

/** `typing` is discarded with the stored edit. `replace` uses a text that does not build on it, so it can be undone. */
type Change = { kind: 'use' | 'replace' | 'send'; text: string } | { kind: 'discard'; typing?: UnusedEdit }

/**
 * Changes the stored edit, unless it is no longer the one in `data`. `send` stores it first, so that a refusal loses
 * nothing. Failures show in the dialog.
 */
export function useRevision(
  data: DialogData,
  { before, after }: { before?(): Promise<unknown>; after?(change: Change): void } = {},
) {
  const call = useCall()
  const language = useLanguage()
  const refresh = useRefresh()
  const { review } = data
  const { sessionId } = review
  const { report } = useFlow(sessionId)
  const reread = () => refresh({ type: 'session-changed', sessionId })

  async function store(change: Change) {
    const { revision, earlierRevision } = data.revising
    const replaces = (revision ?? earlierRevision)?.hash ?? null
    // Undoing brings an edit of an earlier draft back as typing, so that it still does not run unasked.
    const earlier = earlierRevision ? [{ of: '', text: asTyped(earlierRevision.text) }] : []
    if (change.kind === 'discard') {
      await call('revision.discard', { review, replaces })
      setDiscarded(data, { used: revision?.text, unused: change.typing ? [...earlier, change.typing] : earlier })
    } else if (revision || change.text !== asTyped(data.plan)) {
      await call('revision.use', { review, text: change.text, replaces })
      setDiscarded(data, {
        used: change.kind === 'replace' ? revision?.text : undefined,
        unused: earlier.filter(({ text }) => text !== asTyped(change.text)),
      })
    }
  }

  return useMutation({
    mutationKey: sessionKey(sessionId),
    async mutationFn(change: Change) {
      await before?.()
      await store(change)
      if (change.kind === 'send') await call('revision.send', { review, language })
      else await refresh({ type: 'words-saved', sessionId })
    },
    onSuccess(_, change) {
      after?.(change)
      if (change.kind === 'send') void refresh({ type: 'run-started', sessionId })
    },
    onError: error => reread().then(() => report(error)),
  })
}

/** Undefined when nothing was discarded. `restore` puts a text back in use. */
export function useUndo(data: DialogData, restore: (text: string) => void) {
  const discarded = useDiscarded(data)
  return (
    discarded && {
      onUndo() {
        for (const edit of discarded.unused) replaceUnusedEdit(data, edit.text, edit)
        if (discarded.used === undefined) setDiscarded(data, undefined)
        else restore(discarded.used)
      },
      onDismiss: () => setDiscarded(data, undefined),
    }
  )
}

export function useSavePlan(review: ReviewRef, revision: string | undefined) {
  const call = useCall()
  const refresh = useRefresh()
  return useMutation({
    mutationFn: (file: { path: string; overwrite: boolean }) => call('plan.save', { review, revision, ...file }),
    onSuccess: () => void refresh({ type: 'session-changed', sessionId: review.sessionId }),
  })
}

/** Takes the plan's file as it is now. */
export function useReread(review: ReviewRef, onReread: (review: ReviewRef) => void) {
  const call = useCall()
  const refresh = useRefresh()
  const { report } = useFlow(review.sessionId)
  return useMutation({
    mutationFn: () => call('plan.reread', { review }),
    onError: report,
    async onSettled(reread) {
      await refresh({ type: 'session-changed', sessionId: review.sessionId })
      if (reread) onReread(reread)
    },
  })
}
