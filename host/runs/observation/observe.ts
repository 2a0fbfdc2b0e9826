/** Reads an attempt's session, and gives what it finds as an event. */
import { isDeepStrictEqual } from 'node:util'
import { failureOf } from '../../contract/refusal.ts'
import type { Dsh, Session } from '../../dsh/port.ts'
import { loggedChanges } from '../../plan/work/logged-changes.ts'
import { endedWell, type Ending, progressOf, wasStoppedByUser, type Work, workIn } from '../../plan/work/progress.ts'
import { haltOf, roundOf, stallOf } from '../../plan/work/stall.ts'
import { saidTo } from '../../session/users-words.ts'
import { attemptIn, hasArrived, isSettled } from '../model/attempts.ts'
import type { Fact } from '../model/events.ts'
import { type Attempt, isGuarded, type Run, takesReports } from '../model/run.ts'
import { usageIn } from '../model/usage.ts'
import { locationOf } from '../model/workplace.ts'
import { checkoutMovedTo } from './locate.ts'

export function workOf(run: Run, session: Session): Work {
  const position = attemptIn(run, session.id)?.position ?? 0
  const inPlace = session.id === run.ref.sessionId ? { seq: run.ref.planSeq, deliveryId: run.deliveryId } : undefined
  return workIn(session.entries(), inPlace, takesReports(run, position))
}

function endingOf(run: Run, { position }: Attempt): Ending {
  if (takesReports(run, position)) return 'report'
  return isGuarded(run, position) ? 'last-turn' : 'first-turn'
}

export function observe(run: Run, attempt: Attempt, session: Session): Extract<Fact, { type: 'observed' }> {
  const work = workOf(run, session)
  const { progress, lastSeq } = progressOf(session, work, endingOf(run, attempt))
  const running = work.open && (session.running() || session.delegating())
  const firstEnd = work.entries.find(({ type }) => type === 'turn-end')?.seq ?? Infinity
  const model = session.modelAt(lastSeq)
  // The model is compared with that of the session's own first turn, since DSH may write the chosen model another way.
  const isChosen = attempt.model !== undefined && isDeepStrictEqual(model, session.modelAt(firstEnd))
  const halt = haltOf(work.entries) ?? (session.hasHaltedSubagents() ? 'token-limit' : undefined)
  const owesReport =
    takesReports(run, attempt.position) && (progress.reason === 'no-report' || progress.reason === 'error')
  return {
    type: 'observed',
    sessionId: session.id,
    round: roundOf(session.entries()),
    activity: session.activity(),
    seen: {
      progress,
      running,
      endedWell: endedWell(work.entries),
      stopped: (!running && wasStoppedByUser(work.entries)) || undefined,
      halt,
      stall: owesReport && !halt ? stallOf(work.entries, session.turns().at(-1)) : undefined,
      closed: !work.open,
      model: isChosen ? undefined : model,
      movedTo: checkoutMovedTo(session.location(), locationOf(run, attempt).directory),
      // Whatever a phase's session goes on to do is the phase's. Any other run's is the user's own once it is done.
      usage: usageIn(session, work, takesReports(run, attempt.position) ? Infinity : lastSeq),
      told: saidTo(work.entries, work.open ? session.queued() : []),
      changes: running ? undefined : loggedChanges(session, work, attempt.summaries ?? []),
    },
  }
}

/** Returns the attempts whose logs may say more than the run does. `awake` is a session that costs nothing to read. */
function unsettled(run: Run, awake?: string): Attempt[] {
  const isAwake = ({ sessionId, seen }: Attempt): boolean =>
    !seen?.closed && [run.ref.sessionId, awake].includes(sessionId)
  return run.attempts.filter(hasArrived).filter(attempt => !isSettled(run, attempt) || isAwake(attempt))
}

/**
 * Reads the unsettled attempts again. `current` gives the run as it is by then, and `take` gets each event before
 * anything else can happen.
 */
export async function observeAll(
  dsh: Dsh,
  current: () => Run,
  take: (event: Fact) => void,
  awake?: string,
): Promise<void> {
  await Promise.all(
    unsettled(current(), awake).map(async ({ sessionId }) => {
      // One log that does not load must not hide the run, nor keep its phase from being run again.
      const session = await dsh.open(sessionId).catch(failureOf)
      const run = current()
      const attempt = run.attempts.find(other => other.sessionId === sessionId)
      if (!session || 'code' in session)
        take({ type: 'lost', sessionId, failure: session ?? { code: 'session-not-found' } })
      else if (attempt) take(observe(run, attempt, session))
    }),
  )
}
