/** This file holds the parts of a message to the executor, in their order. */
import type { Language, PartKind } from '../contract.ts'
import type { Image } from '../dsh/port.ts'
import { enclose, join, SEPARATOR } from './quoting.ts'
import type { Said } from '../plan/utterances.ts'
import { CLOSING_LINE, type Runtime, WORDING } from './wording.ts'

type TextRange = [start: number, end: number]

/** The ending is all that follows the opening. What comes after the plan differs from phase to phase. */
export interface Ending {
  /** This is what the user said about an earlier run. */
  carried?: string
  plan: string
  /** This is a phase's runtime context, which has the time. */
  phaseRuntime?: string
  /** This is what the user said to the earlier executors. */
  said?: string
  /** A phase's executor gets `phase`, and the executor of a whole plan gets `task`. */
  phase?: string
  task?: string
  /** This tells the executor of an automatic run that the user may be away. */
  alone?: string
  note: string
  closing?: string
  language: Language
}

export interface Ingredients {
  language: Language
  unlimitedBudget: boolean
  runtime: Runtime | undefined
  earlier: Said[]
  instructions: Said[]
  /** These are the images that are attached, in order. */
  images: Image[]
  skills: string[]
}

export interface FirstMessage {
  parts: { kind: PartKind; text: string }[]
  text: string
  planAt: TextRange
  /** These ranges hold the parts that quote the user, except for the note. */
  wordsAt: TextRange[]
}

/** `images` are those that are attached, in order. */
export function quoteSaid(lead: string, all: Said[], images: Image[], language: Language): string | undefined {
  const words = WORDING[language]
  const imageNumbers = new Map(images.map((image, index) => [image.id, index + 1]))
  const quote = (said: Said, index: number): string => {
    const numbers = said.images.flatMap(image => imageNumbers.get(image.id) ?? [])
    const label = words.kinds[said.kind] + (numbers.length > 0 ? `; ${words.images(numbers.join(', '))}` : '')
    return said.question === undefined
      ? `[${index + 1}. ${label}]\n${said.text}`
      : `[${index + 1}. ${words.question}]\n${said.question}\n[${label}]\n${said.text}`
  }
  return all.length > 0 ? enclose(lead, all.map(quote).join(SEPARATOR)) : undefined
}

/** Returns the texts that a context holds if `quoteSaid` has quoted these words there, in any language or place. */
export function tracesOfQuote({ question, text }: Said): string[] {
  return (question === undefined ? [text] : [question, text]).map(part => `]\n${part}\n`)
}

/** Writes the opening of a message, which is the same for every phase. */
export function openingOf(from: Ingredients): FirstMessage['parts'] {
  const words = WORDING[from.language]
  const quoteAll = (lead: string, all: Said[]): string | undefined => quoteSaid(lead, all, from.images, from.language)
  return partsOf([
    ['intro', words.intro],
    ['budget', from.unlimitedBudget ? words.budget : undefined],
    ['runtime', from.runtime && words.runtime(from.runtime)],
    ['earlier', quoteAll(words.earlier, from.earlier)],
    ['instructions', quoteAll(words.instructions, from.instructions)],
    [
      'skills',
      from.skills.length > 0 ? words.skills(from.skills.map(name => JSON.stringify(name)).join(', ')) : undefined,
    ],
  ])
}

function partsOf(candidates: [PartKind, string | undefined][]): FirstMessage['parts'] {
  return candidates.flatMap(([kind, text]) => (text === undefined ? [] : [{ kind, text }]))
}

export function firstMessage(opening: FirstMessage['parts'], from: Ending): FirstMessage {
  const parts = [
    ...opening,
    ...partsOf([
      ['carried', from.carried],
      ['plan', from.plan],
      ['runtime', from.phaseRuntime],
      ['said', from.said],
      ['phase', from.phase],
      ['task', from.task],
      ['alone', from.alone],
      ['note', noteText(from.note, from.language)],
      ['closing', from.closing ?? CLOSING_LINE],
    ]),
  ]
  return {
    parts,
    text: parts.map(part => part.text).join(SEPARATOR),
    planAt: rangesOf(parts, ['plan'])[0]!,
    wordsAt: rangesOf(parts, ['earlier', 'instructions', 'carried', 'said']),
  }
}

function rangesOf(parts: FirstMessage['parts'], kinds: PartKind[]): TextRange[] {
  const ranges: TextRange[] = []
  let start = 0
  for (const { kind, text } of parts) {
    if (kinds.includes(kind)) ranges.push([start, start + text.length])
    start += text.length + SEPARATOR.length
  }
  return ranges
}

/** Quotes the user's note. A blank note gives undefined. */
export function noteText(note: string, language: Language): string | undefined {
  return note.trim() === '' ? undefined : enclose(WORDING[language].note, note)
}

/** An addition is what the executor of a plan in place has not got yet. */
export interface Addition {
  /** This quotes what the user said, where a summary has taken its place. */
  said?: string
  /** The plan is undefined if the context holds it. */
  plan: string | undefined
  revised: boolean
  brief?: string
  note: string
  language: Language
}

/** Writes the message that follows DSH's own approval. It is empty if the approval says it all. */
export function afterApproval({ said, plan, revised, brief, note, language }: Addition): string {
  return join(said, revised ? WORDING[language].revised : undefined, plan, brief, noteText(note, language))
}

/** Writes the message that stands in for DSH's own approval where there is no review. */
export function lateApproval(addition: Addition): string {
  return join(WORDING[addition.language].approvedLater, afterApproval(addition) || undefined, CLOSING_LINE)
}

/** Writes the message that brings an edit or a note which the plan started without. */
export function amendment(edit: string | undefined, note: string, language: Language): string {
  return join(edit && join(WORDING[language].revisedLate, edit), noteText(note, language))
}

/** Writes the reminder that puts back the parts that compaction took. */
export function planReminder(lost: string[], lostPlan: boolean, language: Language): string {
  const words = WORDING[language]
  return join(lostPlan ? words.kept : words.keptRest, ...lost, words.laterWins)
}

/**
 * DSH's banner shows the start of an objective as plain text, so the objective opens with a sentence that fills the
 * banner.
 */
export function goalObjective(title: string, plan: string, note: string, language: Language): string {
  return join(WORDING[language].goal(title), plan, noteText(note, language))
}
