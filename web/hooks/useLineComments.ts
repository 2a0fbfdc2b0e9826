import { useMutation } from '@tanstack/react-query'
import { useEffect, useRef, useState } from 'react'
import type { LineComment, Run } from '../../host/contract.ts'
import type { Commenting } from '../components/diff/Comments.tsx'
import { problemOf } from '../failure.ts'
import { runId } from '../plan/runs.ts'
import { readList, replaceList } from '../plan/typing.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

const isBlank = ({ text }: LineComment) => text.trim() === ''

/** `crypto.randomUUID` is missing on plain HTTP. */
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join('-')

const keyOf = ({ ref }: Run) => `great-plan/3/line-comments/${runId(ref)}`

/** Tells whether this browser has typing that the host lacks, as after a reload. Review changes hands it over. */
export const hasUnsavedLineComments = (run: Run) => readList(keyOf(run)).length > 0

/** A run's unsent comments, as typed. The browser keeps each change until the host has it. */
export function useLineComments(sessionId: string, run: Run) {
  const call = useCall()
  const refresh = useRefresh()
  const key = keyOf(run)
  const [typed, setTyped] = useState(() => readList<LineComment>(key))
  // A save that is under way must see what has been typed since.
  const unsaved = useRef(typed)
  const [open, setOpen] = useState<LineComment>()

  function hold(id: string, next?: LineComment) {
    const replaced = (list: LineComment[]) => [...list.filter(other => other.id !== id), ...(next ? [next] : [])]
    unsaved.current = replaced(unsaved.current)
    setTyped(unsaved.current)
    replaceList(key, replaced(readList(key)))
  }

  const { mutate, error } = useMutation({
    scope: { id: key },
    async mutationFn() {
      const sending = unsaved.current
      if (sending.length === 0) return
      const outcomes = await Promise.allSettled(sending.map(comment => call('run.comment', { run: run.ref, comment })))
      await refresh({ type: 'run-changed', sessionId })
      for (const [index, sent] of sending.entries())
        if (outcomes[index]!.status === 'fulfilled' && unsaved.current.includes(sent)) hold(sent.id)
      const refused = outcomes.find(outcome => outcome.status === 'rejected')
      if (refused) throw refused.reason
    },
  })
  useEffect(() => mutate(), [mutate])

  // The host keeps no blank comment, and one that is open must stay all the same.
  const stored = new Map(run.comments.map(comment => [comment.id, comment]))
  const opening = open && !stored.has(open.id) ? [open] : []
  const byId = new Map([...run.comments, ...opening, ...typed].map(comment => [comment.id, comment]))
  const comments = [...byId.values()].filter(comment => comment.id === open?.id || !isBlank(comment))

  const commenting: Commenting = {
    comments,
    editing: open?.id,
    onAdd: place => setOpen({ ...place, id: newId(), text: '' }),
    onEdit: id => setOpen(id === undefined ? undefined : { ...byId.get(id)!, text: '' }),
    onChange(comment) {
      try {
        hold(comment.id, comment)
      } finally {
        // The host gets it even if the browser's storage is full.
        mutate()
      }
    },
  }
  return {
    commenting,
    count: comments.filter(comment => !isBlank(comment)).length,
    problem: error ? problemOf(error) : undefined,
    /** Calls `then` once the host has every comment. */
    flush: (then?: () => void) => mutate(undefined, { onSuccess: then }),
  }
}
