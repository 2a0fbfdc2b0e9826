import { createContext, useContext, useEffect, useLayoutEffect, useSyncExternalStore } from 'react'
import type { DialogData, PlanStatus, ReviewRef } from '../../host/contract.ts'
import { type Notes, wentWith } from '../plan/notes.ts'

export const NotesContext = createContext<Notes | null>(null)

export const useNotes = () => useContext(NotesContext)!

export function useNote(review: ReviewRef | undefined) {
  const notes = useNotes()
  useSyncExternalStore(notes.subscribe, notes.getSnapshot)
  return review && notes.read(review)
}

/** Brings a note that was written earlier to the plan in the dialog. */
export function useInheritedNote(data: DialogData | undefined) {
  const notes = useNotes()
  useLayoutEffect(() => {
    if (!data) return
    notes.inherit(data.review, data.earlierDrafts)
    if (data.standing.state === 'pending' || data.standing.state === 'reopenable') notes.migrate(data.review)
  }, [notes, data])
}

/** The note that this plan started without. One that did go along is forgotten, whoever sent it. */
export function useUnsentNote(plan: PlanStatus | null | undefined) {
  const notes = useNotes()
  const review = plan?.review
  const text = useNote(review)?.text
  const executed = plan?.standing.state === 'executed'
  const sent = wentWith(text, plan?.sentNote)
  useEffect(() => {
    if (review && sent) notes.discard(review, text)
  }, [notes, review, sent, text])
  return review && executed && !sent && text?.trim()
    ? { text, onDiscard: () => notes.discard(review, text) }
    : undefined
}
