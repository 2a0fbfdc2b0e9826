import { useMutation } from '@tanstack/react-query'
import { useEffect, useRef, useState } from 'react'
import { type AnchoredComment, countChars, type DialogData, LIMITS } from '../../host/contract.ts'
import { replaceUnsavedComment, type UnsavedComment, unsavedComments } from '../plan/typing.ts'
import { useCall } from './useCall.ts'
import { useFlow } from './useFlow.ts'
import { useRefresh } from './useRefresh.ts'

const PAUSE_MS = 300

const fits = ({ comment }: UnsavedComment) => countChars(comment.text) <= LIMITS.commentChars

/**
 * The comments as typed. Each reaches the host after a pause, on `flush`, and when the editor closes. Until then the
 * browser keeps it.
 */
export function useComments(data: DialogData) {
  const call = useCall()
  const refresh = useRefresh()
  const { review } = data
  const { sessionId } = review
  const { report } = useFlow(sessionId)
  const [typed, setTyped] = useState(() => new Map(unsavedComments(data).map(own => [own.comment.anchor, own])))
  // A save that is under way must see what has been typed since.
  const unsaved = useRef(typed)

  function hold(anchor: string, next: UnsavedComment | undefined) {
    unsaved.current = new Map(unsaved.current)
    if (next) unsaved.current.set(anchor, next)
    else unsaved.current.delete(anchor)
    setTyped(unsaved.current)
    replaceUnsavedComment(data, anchor, next)
  }

  const { mutateAsync: save } = useMutation({
    scope: { id: `comments/${sessionId}` },
    async mutationFn(wanted: (own: UnsavedComment) => boolean) {
      const sending = [...unsaved.current.values()].filter(wanted)
      if (sending.length === 0) return
      const outcomes = await Promise.allSettled(sending.map(own => call('revision.comment', own)))
      await refresh({ type: 'words-saved', sessionId })
      for (const sent of sending.filter((_, index) => outcomes[index]!.status === 'fulfilled')) {
        const now = unsaved.current.get(sent.comment.anchor)!
        hold(sent.comment.anchor, now === sent ? undefined : { ...now, replaces: sent.comment.text })
      }
      const refused = outcomes.find(outcome => outcome.status === 'rejected')
      if (refused) throw refused.reason
    },
  })

  // One that is too long says so where it is typed, and waits.
  const saveFitting = () => void save(fits).catch(report)
  useEffect(() => {
    const timer = setTimeout(saveFitting, PAUSE_MS)
    return () => clearTimeout(timer)
    // oxlint-disable-next-line react/exhaustive-deps -- `report` is new on each render, and would restart the pause.
  }, [typed])
  // oxlint-disable-next-line react/exhaustive-deps -- only on closing.
  useEffect(() => () => void save(() => true).catch(report), [])

  const stored = new Map<string, AnchoredComment>(data.revising.comments.map(comment => [comment.anchor, comment]))
  const shown = new Map([...stored, ...Array.from(typed, ([anchor, { comment }]) => [anchor, comment] as const)])
  return {
    comments: [...shown.values()].filter(({ text }) => text !== ''),
    change(comment: AnchoredComment) {
      const begun = unsaved.current.get(comment.anchor) ?? { review, replaces: stored.get(comment.anchor)?.text ?? '' }
      try {
        hold(comment.anchor, { ...begun, comment })
      } catch (error) {
        report(error)
      }
    },
    flush: () => save(() => true),
  }
}
