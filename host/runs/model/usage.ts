/** This file holds the tokens of a run. */
import { type AttemptUsage, type RunUsage, sumUsage, type Usage } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import type { Work } from '../../plan/work/progress.ts'

/** Own usage is what an attempt's own log says. */
export interface OwnUsage extends Usage {
  /** The session started subagents, whose tokens are not in its log. */
  delegated: boolean
}

interface Counted {
  position: number
  seen?: { usage?: OwnUsage }
  subagents?: Usage
}

/**
 * Counts a session's tokens from the start of the work up to `lastSeq`. For a run in place, that leaves the planning
 * out.
 */
export function usageIn(
  session: Pick<Session, 'requests' | 'turns' | 'running'>,
  work: Work,
  lastSeq: number,
): OwnUsage {
  const from = work.entries[0]?.seq ?? Infinity
  const to = Math.min(lastSeq, work.open ? Infinity : (work.entries.at(-1)?.seq ?? -1))
  const isWithin = (seq: number): boolean => seq >= from && seq <= to
  const underWay = session.running() ? session.requests().at(-1) : undefined
  const each = session
    .requests()
    .filter(({ seq }) => isWithin(seq))
    .map(request => ({
      models: request.tokens,
      unreported: request.broken || Number(request.tokens.length === 0 && request !== underWay),
    }))
  return { ...sumUsage(each), delegated: session.turns().some(({ delegatedSeq }) => isWithin(delegatedSeq)) }
}

function usageOfAttempt({ position, seen, subagents }: Counted): AttemptUsage {
  const own = seen?.usage
  const counted = { position, ...sumUsage([own, subagents].filter(part => part !== undefined)) }
  // An attempt with no observation has only just started, so none of its tokens are missing.
  if (seen && !own) return { ...counted, unseen: 'session' }
  return { ...counted, unseen: own?.delegated && !subagents ? 'subagents' : null }
}

/** Sums the tokens of the attempts that have arrived. An attempt that was redone has cost its tokens all the same. */
export function usageOf(attempts: Counted[], limit: number | undefined): RunUsage {
  return { attempts: attempts.map(usageOfAttempt), limit: limit ?? null }
}
