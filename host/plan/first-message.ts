/** The parts of a message to the executor, in their order. */
import type { Language, OwnPhase, PartKind } from '../contract.ts'
import type { Image } from '../dsh/port.ts'
import { enclose, join, SEPARATOR } from './quoting.ts'
import { RUN_WORDING } from './runs/wording.ts'
import type { Said } from './utterances.ts'
import { CLOSING_LINE, type Runtime, WORDING } from './wording.ts'

/** All that follows the opening. From `reports` on, it differs from phase to phase. */
export interface Ending {
  /** What the user said about an earlier run. */
  carried?: string
  plan: string
  /** The earlier executors' notes. */
  reports?: string
  /** What the user said to them. */
  said?: string
  /** Which part of the plan is the executor's own. */
  phase?: string
  note: string
  language: Language
}

export interface Ingredients {
  language: Language
  unlimitedBudget: boolean
  runtime: Runtime | undefined
  earlier: Said[]
  instructions: Said[]
  /** The images that are attached, in order. */
  images: Image[]
  skills: string[]
}

export interface FirstMessage {
  parts: { kind: PartKind; text: string }[]
  text: string
  planAt: [start: number, end: number]
}

/** What comes first, and is the same for every phase. */
export function openingOf(from: Ingredients): FirstMessage['parts'] {
  const words = WORDING[from.language]
  const imageNumbers = new Map(from.images.map((image, index) => [image.id, index + 1]))

  const quote = (said: Said, index: number): string => {
    const numbers = said.images.flatMap(image => imageNumbers.get(image.id) ?? [])
    const label = words.kinds[said.kind] + (numbers.length > 0 ? `; ${words.images(numbers.join(', '))}` : '')
    return said.question === undefined
      ? `[${index + 1}. ${label}]\n${said.text}`
      : `[${index + 1}. ${words.question}]\n${said.question}\n[${label}]\n${said.text}`
  }
  const quoteAll = (lead: string, all: Said[]): string | undefined =>
    all.length > 0 ? enclose(lead, all.map(quote).join(SEPARATOR)) : undefined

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
  const beforePlan = [...opening, ...partsOf([['carried', from.carried]])]
  const parts = [
    ...beforePlan,
    ...partsOf([
      ['plan', from.plan],
      ['reports', from.reports],
      ['said', from.said],
      ['phase', from.phase],
      ['note', noteText(from.note, from.language)],
      ['closing', CLOSING_LINE],
    ]),
  ]
  const start = beforePlan.reduce((length, part) => length + part.text.length + SEPARATOR.length, 0)
  return { parts, text: parts.map(part => part.text).join(SEPARATOR), planAt: [start, start + from.plan.length] }
}

/** Undefined for a blank note. */
export function noteText(note: string, language: Language): string | undefined {
  return note.trim() === '' ? undefined : enclose(WORDING[language].note, note)
}

/** What the executor of a plan in place has not got yet. */
export interface Addition {
  /** Undefined if the context holds it. */
  plan: string | undefined
  revised: boolean
  note: string
  language: Language
}

/** Follows the native approval. Empty if that says it all. */
export function afterApproval({ plan, revised, note, language }: Addition): string {
  return join(revised ? WORDING[language].revised : undefined, plan, noteText(note, language))
}

/** Stands in for the native approval where there is no review. */
export function lateApproval(addition: Addition): string {
  return join(WORDING[addition.language].approvedLater, afterApproval(addition) || undefined, CLOSING_LINE)
}

/** Puts back what compaction took: the plan with its note, or the note alone. */
export function planReminder(plan: string | undefined, note: string, language: Language, phase?: OwnPhase): string {
  const words = WORDING[language]
  return join(
    plan === undefined ? words.keptNote : words.kept,
    plan,
    phase?.brief,
    noteText(note, language),
    words.laterWins,
  )
}

/** DSH's banner shows an objective's start as plain text, so that is a sentence longer than the banner. */
export function goalObjective(title: string, plan: string, note: string, language: Language, phase?: OwnPhase): string {
  return join((phase ? RUN_WORDING : WORDING)[language].goal(title), plan, phase?.brief, noteText(note, language))
}
