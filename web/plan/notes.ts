/**
 * Notes for the executor that have not been sent. Each belongs to one plan. A tab shows the note that was typed in it,
 * or else the latest of any tab's. Every note stays in the shared list until someone who sees it changes it.
 */
import { countChars, LIMITS, type PlanStatus, type ReviewRef } from '../../host/contract.ts'
import { createBrowserStore } from '../browser-store.ts'
import { pathOf, sameReview } from './reviews.ts'

export interface Note {
  text: string
  /** The number of the earlier draft that it was written for. A migrated note may name no plan at all. */
  writtenFor?: number | 'unknown'
}

const keyOf = (plan: ReviewRef) => `great-plan/3/notes/${pathOf(plan)}`

export function createNotes() {
  const store = createBrowserStore()
  /** Null once this tab's note has been sent: what other tabs typed is then their concern. */
  const own = (plan: ReviewRef) => store.own<Note | null>(keyOf(plan))
  const setOwn = (plan: ReviewRef, note: Note | null | undefined) => store.setOwn(keyOf(plan), note)
  /** Oldest first. */
  const listed = (plan: ReviewRef) => store.shared<Note[]>(keyOf(plan)) ?? []
  const listedBut = (plan: ReviewRef, ...texts: (string | undefined)[]) =>
    listed(plan).filter(({ text }) => !texts.includes(text))

  function list(plan: ReviewRef, notes: Note[]) {
    store.setShared(keyOf(plan), notes.length > 0 ? notes : undefined)
  }

  const read = (plan: ReviewRef) => (own(plan) === null ? undefined : (own(plan) ?? listed(plan).at(-1)))

  /** What other tabs have typed for this plan. */
  const others = (plan: ReviewRef) => listedBut(plan, read(plan)?.text).map(({ text }) => text)

  function write(plan: ReviewRef, note: Note) {
    const kept = listedBut(plan, read(plan)?.text, note.text)
    setOwn(plan, note)
    list(plan, note.text.trim() === '' ? kept : [...kept, note])
  }

  /** Forgets the notes that went along in what was `sent`. */
  function discard(plan: ReviewRef, sent: string | undefined) {
    if (wentWith(read(plan)?.text, sent)) setOwn(plan, null)
    list(
      plan,
      listed(plan).filter(({ text }) => !wentWith(text, sent)),
    )
  }

  /** Forgets one note unsent, at the user's word. */
  function remove(plan: ReviewRef, text: string) {
    if (own(plan)?.text === text) setOwn(plan, undefined)
    list(plan, listedBut(plan, text))
  }

  /** Moves the notes of a plan's earlier drafts to it. */
  function inherit({ review, earlierDrafts }: PlanStatus) {
    for (const [index, draft] of [...earlierDrafts.entries()].toReversed()) {
      if (sameReview(draft, review)) continue
      const marked = (note: Note): Note => ({ writtenFor: index + 1, ...note })
      const typed = own(draft)
      if (typed) {
        if (typed.text !== '' && own(review) === undefined) setOwn(review, marked(typed))
        setOwn(draft, undefined)
      }
      if (listed(draft).length > 0) {
        list(review, [...listed(draft).map(marked), ...listed(review)])
        list(draft, [])
      }
    }
  }

  const { subscribe, getSnapshot } = store
  return { subscribe, getSnapshot, read, others, write, discard, remove, inherit }
}

/** Whether a note is what was sent, or whole paragraphs of it: comments and other notes may have joined it. */
export function wentWith(note: string | undefined, sent: string | undefined) {
  return note !== undefined && sent !== undefined && `\n\n${sent}\n\n`.includes(`\n\n${note}\n\n`)
}

export type Notes = ReturnType<typeof createNotes>

export const noteFits = (note: string) => countChars(note) <= LIMITS.noteChars
