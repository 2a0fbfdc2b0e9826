/** The only code that knows how earlier releases used the browser's storage. Each item is copied before it is removed. */
import type { FoundPhase, PlanStatus } from '../../host/contract.ts'
import type { Division } from './division.ts'
import type { Notes } from './notes.ts'
import { addEarliestEdit, readList } from './typing.ts'

const FORMAT_2_NOTE = 'great-plan/2/note/'

/** Format 2 kept one note for each plan, where format 3 keeps a list. */
export function migrateNotes() {
  for (const key of Object.keys(localStorage).filter(name => name.startsWith(FORMAT_2_NOTE))) {
    const listKey = key.replace(FORMAT_2_NOTE, 'great-plan/3/notes/')
    try {
      localStorage.setItem(listKey, JSON.stringify([...readList(listKey), JSON.parse(localStorage.getItem(key)!)]))
      localStorage.removeItem(key)
    } catch (error) {
      console.warn(`Great Plan could not migrate the note at ${key}.`, error)
    }
  }
}

/** Format 1 kept one note for each session, and format 2 one unused edit. They wait for a plan of that session. */
export function migrateToPlan(notes: Notes, plan: PlanStatus) {
  const { review, standing } = plan
  const canRun = standing.state === 'pending' || standing.state === 'reopenable'

  const noteKey = `great-plan/1/note/${review.sessionId}`
  const note = localStorage.getItem(noteKey)
  if (note !== null && canRun && !notes.read(review)) {
    notes.write(review, { text: note, writtenFor: 'unknown' })
    localStorage.removeItem(noteKey)
  }

  const editKey = `great-plan/2/edit/${review.sessionId}`
  const edit = localStorage.getItem(editKey)
  if (edit !== null && (canRun || edit.startsWith(review.planHash))) {
    const cut = edit.indexOf('\n')
    addEarliestEdit(plan, { of: edit.slice(0, cut), text: edit.slice(cut + 1) })
    localStorage.removeItem(editKey)
  }
}

/** As the first release of format 3 kept it, by the phases' places. */
interface DivisionByPlace {
  plan: string
  skipped: number[]
  joined: number[]
}

export function migratedDivision(
  kept: Division | DivisionByPlace | undefined,
  found: FoundPhase[],
): Division | undefined {
  if (!kept || !('skipped' in kept)) return kept
  const byLine = (isSet: (place: number) => boolean) =>
    Object.fromEntries(found.map(({ line }, place) => [line, isSet(place)]))
  return {
    plan: kept.plan,
    ticks: byLine(place => !kept.skipped.includes(place)),
    joins: byLine(place => kept.joined.includes(place)),
  }
}
