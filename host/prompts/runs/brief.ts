/** This file holds what an executor is told of its own task. */
import type { Language, OwnPhase } from '../../contract.ts'
import { phaseTexts } from '../../plan/markdown/spans.ts'
import { enclose, join } from '../quoting.ts'
import { APPROVED } from '../wording.ts'
import { BRIEF_WORDING } from './brief-wording.ts'
import { type Division, doneIn, numberingOf, phaseTitle } from '../../plan/phases/division.ts'
import { listLeftOut, phaseName } from './messages.ts'

export interface Terms {
  language: Language
  planFile?: string
  check?: string
  /** The executor is the planner's own session, which makes no report. */
  inPlace?: boolean
  ranBefore?: boolean
}

export function planFileNotice(planFile: string, language: Language): string {
  return BRIEF_WORDING[language].planFile(JSON.stringify(planFile))
}

export function termsOf({ language, planFile, check, inPlace, ranBefore }: Terms): (string | undefined)[] {
  const words = BRIEF_WORDING[language]
  return [
    ranBefore ? words.ranBefore : undefined,
    planFile && planFileNotice(planFile, language),
    check && enclose(inPlace ? words.checkInPlace : words.check, check),
  ]
}

/** Writes the brief for the executor of a whole plan. It is undefined if the plan says it all. */
export function wholeBrief(plan: string, terms: Terms): string | undefined {
  const { language, check, inPlace } = terms
  const words = BRIEF_WORDING[language]
  const ending = inPlace ? [words.tests.inPlace, words.git] : [words.tests.reporting, words.git, words.finish]
  return join(...leftOutOf(doneIn(plan), language), ...termsOf(terms), ...(check ? ending : [])) || undefined
}

export function textOfPhase(plan: string, { phases, skipped }: Division, position: number): string {
  const starts = [...phases.flat(), ...skipped].map(({ line }) => line)
  const own = new Set(phases[position]!.map(({ line }) => line))
  return join(...phaseTexts(plan, starts).flatMap(({ line, text }) => (own.has(line) ? text : [])))
}

const leftOutOf = (skipped: Division['skipped'], language: Language): string[] =>
  listLeftOut(skipped, BRIEF_WORDING[language].leftOut)

export function ownPhase(plan: string, division: Division, position: number, terms: Terms): Required<OwnPhase> {
  const words = BRIEF_WORDING[terms.language]
  const { numbers, total } = numberingOf(division)
  const count = division.phases.length
  const place = { position, count, number: numbers[position]!, total, title: phaseTitle(division.phases[position]!) }
  const brief = join(
    enclose(words.own(phaseName(place, total)), textOfPhase(plan, division, position)),
    position === count - 1 ? `${words.others} ${words.last}` : words.others,
    ...leftOutOf(division.skipped, terms.language),
    ...termsOf(terms),
    words.tests.reporting,
    words.git,
    words.finish,
  )
  return { ...place, brief }
}

/** A phase gets this line in place of DSH's closing line, which asks for the whole plan. */
export function closingOf(phase: Required<OwnPhase>, language: Language): string {
  return APPROVED + BRIEF_WORDING[language].closing(phaseName(phase, phase.total))
}
