/**
 * This file holds what the executor of a phase of fixes is told. The comments go in the user's name. The lines that
 * they are about were written by a model or by anyone, so they go under our own.
 */
import type { Language, LineComment, OwnPhase } from '../../contract.ts'
import { enclose, join } from '../quoting.ts'
import { BRIEF_WORDING } from './brief-wording.ts'
import { type Terms, termsOf } from './brief.ts'
import { FIXES_WORDING } from './fixes-wording.ts'
import { phaseName } from './messages.ts'

const placeOf = ({ path, line, quote }: LineComment, language: Language): string =>
  FIXES_WORDING[language].place(JSON.stringify(path), line, quote.own.startsWith('-'))

export function quoteComments(comments: LineComment[], language: Language): string {
  const words = FIXES_WORDING[language]
  return join(
    ...comments.map((comment, at) => enclose(words.comment(at + 1, placeOf(comment, language)), comment.text)),
  )
}

export function fixesPhase(
  place: Omit<Required<OwnPhase>, 'brief'>,
  comments: LineComment[],
  { planFile, ...terms }: Terms,
): Required<OwnPhase> {
  const { language } = terms
  const words = FIXES_WORDING[language]
  const brief = join(
    words.own(phaseName(place, place.total)),
    quoteComments(comments, language),
    words.task,
    planFile && words.planFile(JSON.stringify(planFile)),
    ...termsOf(terms),
    BRIEF_WORDING[language].tests.reporting,
    BRIEF_WORDING[language].git,
    BRIEF_WORDING[language].finish,
  )
  return { ...place, brief }
}

export function quoteCommentedLines(comments: LineComment[], language: Language): string {
  const words = FIXES_WORDING[language]
  const unmarked = (lines: string[]): string[] => lines.map(line => `  ${line}`)
  const quotes = comments.map((comment, index) => {
    const { before, own, after } = comment.quote
    const lines = [...unmarked(before), `> ${own}`, ...unmarked(after)]
    return enclose(words.quote(index + 1, placeOf(comment, language)), lines.join('\n'))
  })
  return join(words.quotes, ...quotes)
}
