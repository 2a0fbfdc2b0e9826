import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useRef, useState } from 'react'
import { type Comment, countChars, type ReviewRef, LIMITS } from '../../host/contract.ts'
import { sessionKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useFlow } from './useFlow.ts'
import { useLanguage } from './useLanguage.ts'
import { useRefresh } from './useRefresh.ts'

const COMMENT_PAUSE_MS = 300

/** The text comes back with its sections, since the field may have moved on. */
export function useSections(text: string, enabled: boolean) {
  const call = useCall()
  return useQuery({
    queryKey: ['sections', text],
    queryFn: async ({ signal }) => ({ text, sections: await call('sections', { text }, signal) }),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
    enabled,
  })
}

type Change = { kind: 'use' | 'send'; text: string } | { kind: 'discard' }

/** Changes the stored edit. `send` stores it first, so that a refusal loses nothing. Failures show in the dialog. */
export function useRevision(
  review: ReviewRef,
  { before, after }: { before?(): Promise<unknown>; after?(change: Change): void } = {},
) {
  const call = useCall()
  const language = useLanguage()
  const refresh = useRefresh()
  const { sessionId } = review
  const { report } = useFlow(sessionId)
  const reread = () => refresh({ type: 'session-changed', sessionId })
  return useMutation({
    mutationKey: sessionKey(sessionId),
    async mutationFn(change: Change) {
      await before?.()
      await (change.kind === 'discard'
        ? call('revision.discard', { review })
        : call('revision.use', { review, text: change.text }))
      if (change.kind === 'send') await call('revision.send', { review, language })
      else await reread()
    },
    onSuccess(_, change) {
      after?.(change)
      if (change.kind === 'send') void refresh({ type: 'run-started', sessionId })
    },
    onError: error => reread().then(() => report(error)),
  })
}

/** The comments as typed. Each reaches the host after a pause, on `flush`, and when the editor closes. */
export function useComments(review: ReviewRef, stored: Comment[]) {
  const call = useCall()
  const refresh = useRefresh()
  const { sessionId } = review
  const { report } = useFlow(sessionId)
  const [typed, setTyped] = useState<Record<string, Comment>>({})
  const unsaved = useRef(new Map<string, Comment>())
  const { mutateAsync: flush, mutate: save } = useMutation({
    scope: { id: `comments/${sessionId}` },
    async mutationFn() {
      if (unsaved.current.size === 0) return
      // One that will be refused goes last, so that it holds up no other.
      for (const comment of [...unsaved.current.values()].toSorted((a, b) => a.text.length - b.text.length)) {
        await call('revision.comment', { review, comment })
        if (unsaved.current.get(comment.section) === comment) unsaved.current.delete(comment.section)
      }
      await refresh({ type: 'session-changed', sessionId })
    },
  })

  useEffect(() => {
    if (Object.values(typed).some(({ text }) => countChars(text) > LIMITS.commentChars)) return
    const timer = setTimeout(() => unsaved.current.size > 0 && save(undefined, { onError: report }), COMMENT_PAUSE_MS)
    return () => clearTimeout(timer)
    // oxlint-disable-next-line react/exhaustive-deps -- `report` is new on each render, and would restart the pause.
  }, [typed, save])
  // oxlint-disable-next-line react/exhaustive-deps -- only on closing.
  useEffect(() => () => void flush().catch(report), [])

  const comments = Object.values({ ...Object.fromEntries(stored.map(comment => [comment.section, comment])), ...typed })
  return {
    comments: comments.filter(({ text }) => text !== ''),
    change(comment: Comment) {
      unsaved.current.set(comment.section, comment)
      setTyped(current => ({ ...current, [comment.section]: comment }))
    },
    flush: () => flush(),
  }
}

export function useSavePlan(review: ReviewRef, revision: string | undefined) {
  const call = useCall()
  return useMutation({
    mutationFn: (file: { path: string; overwrite: boolean }) => call('plan.save', { review, revision, ...file }),
  })
}
