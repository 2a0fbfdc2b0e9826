/** This file says how messages to models name a phase, and quote what the user said in a run. */
import type { Language, Phase } from '../../contract.ts'
import type { Division } from '../../plan/phases/division.ts'
import { enclose } from '../quoting.ts'
import type { Told } from '../../plan/utterances.ts'
import { WORDING } from '../wording.ts'
import { RUN_WORDING } from './wording.ts'

export const phaseName = ({ number, title }: Pick<Phase, 'number' | 'title'>, total: string): string =>
  `${number}/${total} ${JSON.stringify(title)}`

export function stateInWords({ marked, state }: Pick<Phase, 'marked' | 'state'>, language: Language): string {
  return marked ? RUN_WORDING[language].marked : RUN_WORDING[language].states[state]
}

/** Quotes the user's words, each under the occasion on which it was said. */
export function quoteTold(lead: string, told: (Told & { occasion: string })[], language: Language): string | undefined {
  const [words, { kinds, question: asked }] = [RUN_WORDING[language], WORDING[language]]
  const quotes = told.map(({ occasion, text, question, images }) => {
    const when = occasion + (images > 0 ? `; ${words.imagesLeft(images)}` : '')
    return question === undefined
      ? `[${when}]\n${text}`
      : `[${when}; ${asked}]\n${question}\n[${kinds.answer}]\n${text}`
  })
  return quotes.length > 0 ? enclose(lead, quotes.join('\n\n')) : undefined
}

/** Lists the phases that are no part of a run, under one lead for each reason. */
export function listLeftOut(
  skipped: Division['skipped'],
  leads: Record<'done' | 'deferred' | 'dropped', string>,
): string[] {
  return [...Map.groupBy(skipped, ({ why }) => why ?? ('dropped' as const))].map(([why, headings]) =>
    [leads[why], ...headings.map(({ title }) => `- ${JSON.stringify(title)}`)].join('\n'),
  )
}
