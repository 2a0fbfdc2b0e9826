/** This file works out why an executor has stopped short, where a word from us may get it going again. */
import { LIMITS } from '../../contract.ts'
import type { Entry, Halt, Turn } from '../../dsh/port.ts'

/**
 * The user sends `continue` and `resume` with a click, and `raised` with a higher token limit. The run sends the others
 * by itself.
 */
export type Nudge = 'outage' | 'report' | 'mend' | 'continue' | 'resume' | 'raised'

/** `at` is when to try again, in ms. */
export type Stall = { nudge: 'outage'; at: number } | { nudge: 'report' }

type TurnEnd = Extract<Entry, { type: 'turn-end' }>

const DELAY_MS = { first: 30_000, least: 1000, most: 600_000 }

/** The id of a nudge's message says what kind it was. */
export const nudgePrefix = (nudge: Nudge): string => `great-plan-nudge-${nudge}-`

const isNudge = (entry: Entry, nudge: Nudge): boolean =>
  entry.type === 'reminder' && entry.id.startsWith(nudgePrefix(nudge))

/** The user has a say by sending a message, or by clicking Resume or Continue, whether ours or DSH's. */
export const isUsersSay = (entry: Entry): boolean =>
  entry.type === 'message' || entry.type === 'continued' || isNudge(entry, 'continue') || isNudge(entry, 'resume')

/** A check's failures are counted from the user's last say. */
export const roundOf = (entries: readonly Entry[]): number => entries.findLast(isUsersSay)?.seq ?? 0

/** Says why Great Plan stopped the executor, unless that has made a request since. */
export function haltOf(entries: readonly Entry[]): Halt | undefined {
  const last = entries.findLast(entry => entry.type === 'step' || (entry.type === 'turn-end' && entry.halt))
  return last?.type === 'turn-end' ? last.halt : undefined
}

/**
 * Lists the turns that the provider has failed in a row, latest first. An answer from the provider, or a word from the
 * user, begins a new count.
 */
function outagesIn(entries: readonly Entry[]): TurnEnd[] {
  const outages: TurnEnd[] = []
  let steps = 0
  for (const entry of entries.toReversed()) {
    if (entry.type === 'step') steps++
    if (isUsersSay(entry) || (entry.type === 'step' && steps > 1)) break
    if (entry.type !== 'turn-end') continue
    if (!entry.outage) break
    outages.push(entry)
    steps = 0
  }
  return outages
}

function retryAfter(outages: TurnEnd[]): Stall | undefined {
  const [latest, first] = [outages[0]!, outages.at(-1)!]
  const doubled = (ms: number): number => Math.min(ms * 2 ** (outages.length - 1), DELAY_MS.most)
  const asked = latest.outage!.retryAfterMs
  // A provider that keeps asking for a second's wait must not get an hour of requests.
  const delay = asked === undefined ? doubled(DELAY_MS.first) : Math.max(asked, doubled(DELAY_MS.least))
  const at = Math.ceil(latest.at + delay)
  return at - first.at <= LIMITS.outageMinutes * 60_000 ? { nudge: 'outage', at } : undefined
}

/**
 * An answer asks something if a question mark ends a sentence outside code. A false match only spares the executor a
 * reminder.
 */
const asks = (answer: string): boolean => /？|\?(?![\w.=&?])/.test(answer.replace(/(`+)[^`]*\1/g, ''))

function isSilent(entries: readonly Entry[], turn: Turn): boolean {
  const own = entries.filter(({ seq }) => seq > turn.startSeq)
  const answer = own.findLast(entry => entry.type === 'answer')
  const isChat = turn.actedSeq < 0 && own.some(entry => entry.type === 'message' && !entry.message.deliveryId)
  return !isChat && !turn.leftQuestion && !asks(answer?.text ?? '')
}

/** Finds the nudge, if any, that may help an executor which is idle and owes a report. */
export function stallOf(entries: readonly Entry[], turn: Turn | undefined): Stall | undefined {
  const end = entries.findLast(entry => entry.type === 'turn-end' || entry.type === 'step')
  if (!turn || end?.type !== 'turn-end') return undefined
  if (end.outage) return retryAfter(outagesIn(entries.filter(({ seq }) => seq <= end.seq)))
  const wasReminded = entries.some(entry => isNudge(entry, 'report'))
  const ended = end.reason === 'completed' || end.reason === 'max-tokens'
  return ended && !wasReminded && isSilent(entries, turn) ? { nudge: 'report' } : undefined
}
