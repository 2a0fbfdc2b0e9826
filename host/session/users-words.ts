/** Reads the user's own words out of a log, verbatim and oldest first, without what we sent in their name. */
import type { Entry, PlanEntry, UserMessage } from '../dsh/port.ts'
import { FEEDBACK_DELIVERY } from '../plan/lineage.ts'
import { stretchStart } from '../plan/plans.ts'
import type { Said, Told, Words } from '../plan/utterances.ts'
import { usersWordsIn } from '../prompts/feedback.ts'
import { WORDING } from '../prompts/wording.ts'

/** Returns what the user has said to an executor, whether or not it has read it yet. */
export function saidTo(entries: readonly Entry[], queue: readonly UserMessage[]): Told[] {
  return [...entries.flatMap(saidIn), ...queue.filter(isUsers)].map(said => ({
    text: said.text,
    question: 'question' in said ? said.question : undefined,
    images: said.images.length,
  }))
}

export function wordsOf(entries: readonly Entry[], queue: readonly UserMessage[], plan: PlanEntry): Words {
  const start = stretchStart(entries, plan)
  const logged = entries.flatMap(saidIn)
  const queued = queue
    .filter(isUsers)
    .map(({ id, text, images }): Said => ({ id, seq: Infinity, kind: 'queued', text, images }))
  return {
    earlier: logged.filter(said => said.seq < start),
    planning: [...logged.filter(said => said.seq > start), ...queued],
  }
}

/**
 * Tells whether the user wrote a message, since ours go in the user's name too. Format 1 left a note unmarked, so a
 * note is known by its frame.
 */
function isUsers({ deliveryId, text }: UserMessage): boolean {
  return (
    deliveryId === undefined && !Object.values(WORDING).some(({ note }) => text.startsWith(`${note}\n<user_note>\n`))
  )
}

function feedbackIn(seq: number, feedback: string): Said[] {
  const text = usersWordsIn(feedback)
  return text === '' ? [] : [{ id: `${seq}`, seq, kind: 'feedback', text, images: [] }]
}

export function saidIn(entry: Entry): Said[] {
  const { seq } = entry
  switch (entry.type) {
    case 'message':
      if (entry.message.deliveryId?.startsWith(FEEDBACK_DELIVERY)) return feedbackIn(seq, entry.message.text)
      return isUsers(entry.message)
        ? [{ id: `${seq}`, seq, kind: 'message', text: entry.message.text, images: entry.message.images }]
        : []
    case 'answers':
      return entry.answers.map((answer, index) => ({
        id: `${seq}.${index}`,
        seq,
        kind: 'answer',
        ...answer,
        images: [],
      }))
    case 'verdict':
      return feedbackIn(seq, entry.feedback)
    default:
      return []
  }
}
