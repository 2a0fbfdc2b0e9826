/** What a phase's executor is told of its place in the run, and of what came before. */
import type { Language, OwnPhase, Phase } from '../../contract.ts'
import { enclose, join } from '../quoting.ts'
import type { Told } from '../utterances.ts'
import { WORDING } from '../wording.ts'
import { type Division, numberingOf, phaseTitle } from './division.ts'
import { RUN_WORDING } from './wording.ts'

export function ownPhase(division: Division, position: number, language: Language): OwnPhase {
  const words = RUN_WORDING[language]
  const { phases, skipped } = division
  const { numbers, total } = numberingOf(division)
  const [number, count] = [numbers[position]!, phases.length]
  const list = (headings: Division['skipped']): string[] =>
    headings.map(({ title, line }) => `- ${JSON.stringify(title)} (${words.from(line)})`)
  const brief = [
    words.own(`${number}/${total}`),
    ...list(phases[position]!),
    words.others,
    ...(position === count - 1 ? [words.last] : []),
    ...(skipped.length > 0 ? [words.skipped, ...list(skipped)] : []),
    words.finish,
  ].join('\n')
  return { position, count, number, total, title: phaseTitle(phases[position]!), brief }
}

export const phaseName = ({ number, title }: Phase, total: string): string =>
  `${number}/${total} ${JSON.stringify(title)}`

export function standingOf({ marked, state }: Phase, language: Language): string {
  return marked ? RUN_WORDING[language].marked : RUN_WORDING[language].states[state]
}

/**
 * The notes of every other phase that has run, and of the attempt that this one follows. Each has a fence of its own,
 * so none can pose as another.
 */
export function earlierNotes(phases: Phase[], total: string, position: number, language: Language): string | undefined {
  const words = RUN_WORDING[language]
  const notes = phases.flatMap((phase, index) => {
    const { report, sessionId } = phase
    if (index === position)
      return report
        ? enclose(`[${words.earlierAttempt}: ${words.states[report.status]}]`, report.notes || words.noNotes)
        : []
    return sessionId === null
      ? []
      : enclose(`[${phaseName(phase, total)}: ${standingOf(phase, language)}]`, report?.notes || words.noNotes)
  })
  return notes.length > 0 ? join(words.reports, ...notes) : undefined
}

/** The user's words, each under the occasion on which it was said. */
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
