/** What the user said in a session, and how much of it fits into a message. */
import { countChars, LIMITS, type Utterance } from '../contract.ts'
import type { Image } from '../dsh/port.ts'
import { digestOf } from '../hash.ts'

export interface Said extends Utterance {
  /** The seq is Infinity while the message is still queued. */
  seq: number
  images: Image[]
}

export interface Told extends Pick<Utterance, 'text' | 'question'> {
  /** This many images came with the words. */
  images: number
}

export interface Words {
  /** The user said these before this stretch of plan mode. */
  earlier: Said[]
  /** The user said these during this stretch of plan mode. Queued messages come last. */
  planning: Said[]
}

export function charsOf(said: Pick<Said, 'text' | 'question'>): number {
  return countChars(said.text) + countChars(said.question ?? '')
}

/** Picks the latest words that fit, newest first. One long paste does not crowd out the short rules around it. */
export function latestThatFit(all: readonly Said[], limit: number): Said[] {
  const fitting: Said[] = []
  let room = limit
  for (const said of all.toReversed()) {
    const chars = charsOf(said)
    if (chars > room) continue
    room -= chars
    fitting.push(said)
  }
  return fitting
}

export function tickedAtFirst(earlier: readonly Said[]): string[] {
  return latestThatFit(earlier.slice(-LIMITS.earlierCount), LIMITS.earlierChars).map(({ id }) => id)
}

/** The digest changes when the user says, edits or deletes something, but not when a queued message enters the log. */
export function wordsDigest({ planning }: Words): string {
  return digestOf(planning.map(said => [said.text, said.images.map(image => image.id)]))
}

/** Leaves out what the browser has no use for. */
export function toUtterance({ id, kind, text, question, images }: Said): Utterance {
  return { id, kind, text, question, images: images.map(image => ({ id: image.id, name: image.name })) }
}
