/** Finds a plan that the planner wrote as an ordinary answer and never submitted. */
import type { Entry } from '../dsh/port.ts'
import { cardsIn, entriesAfter, startedIn } from './plans.ts'

type Answer = Extract<Entry, { type: 'answer' }>

/** A heading, or two steps of a list. */
function hasPlanShape({ text }: Answer): boolean {
  return (
    /^ {0,3}#{1,6}[ \t]+\S/m.test(text) ||
    (text.match(/^[ \t]{0,8}(?:[-*+][ \t]|\d+[.)][ \t]|\d+[、．）]|step \d|第.{1,3}步)/gim)?.length ?? 0) > 1
  )
}

export function unsubmittedAnswer(entries: readonly Entry[]): Answer | undefined {
  const plan = entries.findLast(entry => entry.type === 'plan')
  const mode = entries.findLast(entry => entry.type === 'plan-mode')
  const answersAfter = (seq: number): Answer[] =>
    entriesAfter(entries, seq)
      .filter(entry => entry.type === 'answer')
      .filter(({ text }) => text.trim() !== '')

  if (mode?.active) {
    const answers = answersAfter(Math.max(mode.seq, plan?.seq ?? -1))
    if (!plan || plan.seq < mode.seq) return answers.findLast(hasPlanShape) ?? answers.at(-1)
    if (plan.origin.kind === 'answer' && !startedIn(entriesAfter(entries, plan.seq)))
      return answers.findLast(hasPlanShape)
    // Talk about a plan has lists too. Only what DSH would accept as a new draft takes its place.
    return answers.findLast(({ text }) => /^\s*#\s+\S/.test(text))
  }
  // Once a plan has been submitted or received, answers outside plan mode are an executor's reports.
  const executes = cardsIn(entries).some(({ kind }) => kind === 'received' || kind === 'started')
  return executes || (plan && plan.origin.kind !== 'answer')
    ? undefined
    : answersAfter(plan?.seq ?? -1).findLast(hasPlanShape)
}
