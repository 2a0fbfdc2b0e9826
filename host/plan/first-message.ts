/** The one place where a message to the executor is put together: the preview shows what this returns. */
import type { Language, PartKind } from '../contract.ts'
import type { Image } from '../dsh/port.ts'
import type { Said } from './utterances.ts'
import { CLOSING_LINE, type Runtime, WORDING } from './wording.ts'

const SEPARATOR = '\n\n'

export interface Ingredients {
  language: Language
  unlimitedBudget: boolean
  runtime: Runtime | undefined
  earlier: Said[]
  instructions: Said[]
  /** The images that are attached, in order. */
  images: Image[]
  plan: string
  note: string
}

export interface FirstMessage {
  parts: { kind: PartKind, text: string }[]
  text: string
  planAt: [start: number, end: number]
}

export function firstMessage(from: Ingredients): FirstMessage {
  const words = WORDING[from.language]
  const imageNumbers = new Map(from.images.map((image, index) => [image.id, index + 1]))

  const quote = (said: Said, index: number): string => {
    const numbers = said.images.flatMap(image => imageNumbers.get(image.id) ?? [])
    const label = words.kinds[said.kind] + (numbers.length > 0 ? `; ${words.images(numbers.join(', '))}` : '')
    return said.question === undefined
      ? `[${index + 1}. ${label}]\n${said.text}`
      : `[${index + 1}. ${words.question}]\n${said.question}\n[${label}]\n${said.text}`
  }
  const quoteAll = (tag: string, lead: string, all: Said[]): string | undefined =>
    (all.length > 0 ? enclose(tag, lead, all.map(quote).join(SEPARATOR)) : undefined)

  const candidates: [PartKind, string | undefined][] = [
    ['intro', words.intro],
    ['budget', from.unlimitedBudget ? words.budget : undefined],
    ['runtime', from.runtime && words.runtime(from.runtime)],
    ['earlier', quoteAll('earlier_instructions', words.earlier, from.earlier)],
    ['instructions', quoteAll('user_instructions', words.instructions, from.instructions)],
    ['plan', from.plan],
    ['note', noteText(from.note, from.language)],
    ['closing', CLOSING_LINE],
  ]
  const parts = candidates.flatMap(([kind, text]) => (text === undefined ? [] : [{ kind, text }]))
  const start = parts.slice(0, parts.findIndex(part => part.kind === 'plan'))
    .reduce((length, part) => length + part.text.length + SEPARATOR.length, 0)
  return { parts, text: parts.map(part => part.text).join(SEPARATOR), planAt: [start, start + from.plan.length] }
}

/** Undefined for a blank note. */
export function noteText(note: string, language: Language): string | undefined {
  return note.trim() === '' ? undefined : enclose('user_note', WORDING[language].note, note)
}

/** Stands in for the native approval once the review is gone. `plan` is given only if the context has lost it. */
export function lateApproval(plan: string | undefined, note: string, language: Language): string {
  return [WORDING[language].approvedLater, plan, noteText(note, language), CLOSING_LINE]
    .filter(part => part !== undefined)
    .join(SEPARATOR)
}

export function planReminder(plan: string, note: string, language: Language): string {
  return [WORDING[language].kept, plan, noteText(note, language)].filter(part => part !== undefined).join(SEPARATOR)
}

function enclose(tag: string, lead: string, body: string): string {
  return `${lead}\n<${tag}>\n${body}\n</${tag}>`
}
