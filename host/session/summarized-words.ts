/** Quotes what the user said where a summary has taken its place, since a summary may drop or reword any of it. */
import { type Language, LIMITS } from '../contract.ts'
import type { PlanEntry, Session } from '../dsh/port.ts'
import { charsOf, latestThatFit, type Said, tickedAtFirst, type Words } from '../plan/utterances.ts'
import { quoteSaid, tracesOfQuote } from '../prompts/first-message.ts'
import { join } from '../prompts/quoting.ts'
import { WORDING } from '../prompts/wording.ts'
import { saidIn, wordsOf } from './users-words.ts'

type Context = Pick<Session, 'entries' | 'holds' | 'summarizedThrough'>

function summarizedAmong(context: Context, all: Said[]): Said[] {
  const through = context.summarizedThrough()
  return all.filter(({ seq, text }) => seq <= through && text.trim() !== '')
}

function unquotedAmong(context: Context, all: Said[]): Said[] {
  return all.filter(said => !tracesOfQuote(said).every(trace => context.holds(trace)))
}

/** Picks the words that a fresh start would take along unasked. */
function wordsBehind(context: Context, plan: PlanEntry): Words {
  const { earlier, planning } = wordsOf(context.entries(), [], plan)
  const ticked = new Set(tickedAtFirst(earlier))
  return { earlier: earlier.filter(({ id }) => ticked.has(id)), planning }
}

/** Quotes the words whole, as a fresh start does. The estimate has counted them. */
export function wordsForApproval(context: Context, plan: PlanEntry, language: Language): string | undefined {
  const { earlier, planning } = wordsBehind(context, plan)
  const quote = (lead: string, all: Said[]) =>
    quoteSaid(lead, unquotedAmong(context, summarizedAmong(context, all)), [], language)
  return join(quote(WORDING[language].earlier, earlier), quote(WORDING[language].instructions, planning)) || undefined
}

/** The quote is bounded, since a long paste would fill the context again as soon as it was emptied. */
function repeated(context: Context, lead: string, all: Said[], language: Language): string | undefined {
  const summarized = summarizedAmong(context, all)
  const fitting = new Set(latestThatFit(summarized, LIMITS.repeatedChars))
  const lost = unquotedAmong(context, summarized)
  const { quoted = [], leftOut = [] } = Object.groupBy(lost, said => (fitting.has(said) ? 'quoted' : 'leftOut'))
  const chars = leftOut.reduce((sum, said) => sum + charsOf(said), 0)
  const omission = WORDING[language].notRepeated(leftOut.length, chars)
  const isNews = leftOut.length > 0 && !context.holds(omission)
  return join(quoteSaid(lead, quoted, [], language), isNews ? omission : undefined) || undefined
}

/** Repeats, in mid-run, what the user said before the plan was written in this session. */
export function wordsBeforePlan(context: Context, plan: PlanEntry, language: Language): string | undefined {
  const { earlier, planning } = wordsBehind(context, plan)
  const before = planning.filter(({ seq }) => seq < plan.seq)
  return (
    join(
      repeated(context, WORDING[language].earlier, earlier, language),
      repeated(context, WORDING[language].instructions, before, language),
    ) || undefined
  )
}

/** Repeats what the user said after `seq`. Without "skip step 3", the plan alone would bring step 3 back. */
export function wordsSince(context: Context, seq: number, language: Language): string | undefined {
  const since = context
    .entries()
    .flatMap(saidIn)
    .filter(said => said.seq > seq)
  return repeated(context, WORDING[language].saidSince, since, language)
}
