import { createContext, useContext, useEffect, useLayoutEffect, useSyncExternalStore } from 'react'
import type { PlanStatus, ReviewRef } from '../../host/contract.ts'
import { migrateToPlan } from '../plan/migrate.ts'
import { type Notes, wentWith } from '../plan/notes.ts'

export const NotesContext = createContext<Notes | null>(null)

export const useNotes = () => useContext(NotesContext)!

export function useNote(review: ReviewRef | undefined) {
  const notes = useNotes()
  useSyncExternalStore(notes.subscribe, notes.getSnapshot)
  return review && notes.read(review)
}

/** The notes that other tabs have typed for this plan. */
export function useOtherNotes(review: ReviewRef | undefined) {
  const notes = useNotes()
  const shown = useNote(review)?.text
  if (!review) return []
  return notes.others(review).map(text => ({
    text,
    onAdd() {
      notes.write(review, { text: shown?.trim() ? `${shown}\n\n${text}` : text })
      if (shown?.trim()) notes.remove(review, text)
    },
    onDiscard: () => notes.remove(review, text),
  }))
}

/** Hands this plan what an earlier release kept for its whole session. */
export function useMigratedStorage(plan: PlanStatus | null | undefined) {
  const notes = useNotes()
  useLayoutEffect(() => {
    if (plan) migrateToPlan(notes, plan)
  }, [notes, plan])
}

/** The note that this plan started without. One that did go along is forgotten, whoever sent it. */
export function useUnsentNote(plan: PlanStatus | null | undefined) {
  const notes = useNotes()
  const review = plan?.review
  const text = useNote(review)?.text
  const executed = plan?.standing.state === 'executed'
  const sentNote = plan?.sentNote
  const sent = wentWith(text, sentNote)
  useEffect(() => {
    if (review && sent) notes.discard(review, sentNote)
  }, [notes, review, sent, sentNote])
  return review && executed && !sent && text?.trim() ? { text, onDiscard: () => notes.remove(review, text) } : undefined
}
