/** Everything the user said in a session, verbatim and oldest first. */
import { countChars, LIMITS, type Utterance } from '../contract.ts'
import type { Entry, Image, PlanEntry, UserMessage } from '../dsh/port.ts'
import { FEEDBACK_DELIVERY, usersWordsIn } from '../prompts/feedback.ts'
import { digestOf } from './hash.ts'
import { stretchStart } from './plans.ts'
import { WORDING } from '../prompts/wording.ts'

export interface Said extends Utterance {
  /** Infinity while it is still queued. */
  seq: number
  images: Image[]
}

export interface Told extends Pick<Utterance, 'text' | 'question'> {
  /** How many came with it. */
  images: number
}

export interface Words {
  /** Before this stretch of plan mode. */
  earlier: Said[]
  /** In it, queued messages last. */
  planning: Said[]
}

/** What the user has said to an executor, whether or not it has read it yet. */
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

/** What we send goes in the user's name too. Format 1 left a note unmarked, so that is known by its frame. */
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

export function charsOf(said: Pick<Said, 'text' | 'question'>): number {
  return countChars(said.text) + countChars(said.question ?? '')
}

/** Newest first. One long paste does not crowd out the short rules around it. */
export function latestThatFit(all: readonly Said[]): Said[] {
  const fitting: Said[] = []
  let room: number = LIMITS.earlierChars
  for (const said of all.toReversed()) {
    const chars = charsOf(said)
    if (chars > room) continue
    room -= chars
    fitting.push(said)
  }
  return fitting
}

export function tickedAtFirst(earlier: readonly Said[]): string[] {
  return latestThatFit(earlier.slice(-LIMITS.earlierCount)).map(({ id }) => id)
}

/** Changes when the user says, edits or deletes something, but not when a queued message enters the log. */
export function wordsDigest({ planning }: Words): string {
  return digestOf(planning.map(said => [said.text, said.images.map(image => image.id)]))
}

/** Leaves out what the browser has no use for. */
export function toUtterance({ id, kind, text, question, images }: Said): Utterance {
  return { id, kind, text, question, images: images.map(image => ({ id: image.id, name: image.name })) }
}
