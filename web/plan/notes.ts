/** Notes for the executor that have not been sent. Each belongs to one plan, and the browser keeps it. */
import type { ReviewRef } from '../../host/contract.ts'
import { createStore } from '../store.ts'

export interface Note {
  text: string
  /** The number of the earlier draft that it was written for. Format 1 did not record the plan at all. */
  writtenFor?: number | 'unknown'
}

const keyOf = ({ sessionId, callId, planHash }: ReviewRef) => `great-plan/2/note/${sessionId}/${callId}/${planHash}`
const format1KeyOf = ({ sessionId }: ReviewRef) => `great-plan/1/note/${sessionId}`

export function createNotes() {
  // Tabs share the storage, and what one of them sends or types must not take away what was typed in another.
  const { update, ...typedHere } = createStore<Record<string, Note | undefined>>({})
  const stored = (plan: ReviewRef) =>
    (JSON.parse(localStorage.getItem(keyOf(plan)) ?? 'null') as Note | null) ?? undefined
  const read = (plan: ReviewRef) => typedHere.getSnapshot()[keyOf(plan)] ?? stored(plan)

  function write(plan: ReviewRef, note: Note) {
    update(notes => ({ ...notes, [keyOf(plan)]: note }))
    if (note.text === '') localStorage.removeItem(keyOf(plan))
    else localStorage.setItem(keyOf(plan), JSON.stringify(note))
  }

  /** Forgets the note if it has these words. */
  function discard(plan: ReviewRef, text: string | undefined) {
    if (wentWith(stored(plan)?.text, text)) localStorage.removeItem(keyOf(plan))
    update(notes => (wentWith(notes[keyOf(plan)]?.text, text) ? { ...notes, [keyOf(plan)]: undefined } : { ...notes }))
  }

  /** Gives a plan that has no note the one of its latest draft that has. The earlier `drafts` come oldest first. */
  function inherit(plan: ReviewRef, drafts: ReviewRef[]) {
    const index = drafts.findLastIndex(draft => read(draft)?.text)
    if (index < 0 || read(plan)) return
    const note = read(drafts[index]!)!
    write(plan, { writtenFor: index + 1, ...note })
    discard(drafts[index]!, note.text)
  }

  /** Format 1 kept one note for each session. It goes to the first plan without a note that can still run. */
  function migrate(plan: ReviewRef) {
    const text = localStorage.getItem(format1KeyOf(plan))
    if (text === null || read(plan)) return
    write(plan, { text, writtenFor: 'unknown' })
    localStorage.removeItem(format1KeyOf(plan))
  }

  return { ...typedHere, read, write, discard, inherit, migrate }
}

/** Whether a note is the one that was sent, which comments may have followed. */
export function wentWith(note: string | undefined, sent: string | undefined) {
  return note !== undefined && (note === sent || sent?.startsWith(`${note}\n\n`) === true)
}

export type Notes = ReturnType<typeof createNotes>
