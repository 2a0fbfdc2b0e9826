/** Keeps a run's executors and their subagents within its bounds. */
import { LIMITS } from '../../contract.ts'
import type { Halt, Session } from '../../dsh/port.ts'
import { haltOf } from '../../plan/work/stall.ts'
import { openSession } from '../../session/subject.ts'
import type { RunServices } from '../engine/services.ts'
import { attemptIn, currentAttempts, isDone } from '../model/attempts.ts'
import { haltFor, isBound } from '../model/bounds.ts'
import { withAttempt } from '../model/changing.ts'
import { isGuarded, type Run } from '../model/run.ts'
import { follow } from '../observation/follow.ts'
import { observe } from '../observation/observe.ts'
import { sendOn } from './nudge.ts'

type Needs = Pick<RunServices, 'runs' | 'engine'>

const boundRunsOf = ({ runs }: Needs, { id }: Session): Run[] =>
  runs.in(id).filter(run => isBound(run, attemptIn(run, id)!))

/** The run hears of a reply's tokens a moment late, and of a quick executor's only once its hand-off is settled. */
function upToDate(run: Run, session: Session): Run {
  if (run.setup.tokenLimit === undefined) return run
  return withAttempt(run, session.id, attempt => ({
    ...attempt,
    handoff: undefined,
    seen: observe(run, attempt, session).seen,
  }))
}

export function haltBeforeRequest(services: Needs, session: Session, repeats: number): Halt | undefined {
  // The first request belongs to the hand-off, which no run begins past its limit.
  const runs = session.requests().length === 0 ? [] : boundRunsOf(services, session)
  return runs.map(run => haltFor(upToDate(run, session), repeats)).find(Boolean)
}

/** A run to which the user gave neither phases nor a check gets DSH's own behaviour. */
export const retriesOfMalformed = (services: Needs, session: Session): number =>
  boundRunsOf(services, session).some(run => isGuarded(run, attemptIn(run, session.id)!.position))
    ? LIMITS.malformedRetries
    : 0

/** Tells whether the executor was stopped in a loop, so that a subagent's last message must not set it to work again. */
export function wasLooping(services: Needs, session: Session): boolean {
  const halt = haltOf(session.entries())
  return halt !== undefined && halt !== 'token-limit' && boundRunsOf(services, session).length > 0
}

/** Has all that the token limit halted go on where it was, unless the user has since marked it done or is undoing work. */
export async function liftHalts(services: RunServices, run: Run): Promise<void> {
  if (run.undoing) return
  for (const attempt of currentAttempts(run).filter(({ seen, marked }) => seen?.halt === 'token-limit' && !marked)) {
    const session = await openSession(services.dsh, attempt.sessionId)
    session.resumeSubagents()
    const isHalted = !session.running() && haltOf(session.entries()) === 'token-limit'
    // Of an executor that has reported, the limit took only the closing message.
    if (isHalted && (!isDone(attempt) || session.queued().length > 0))
      await sendOn(services, run, attempt, session, 'raised')
    follow(services, session)
  }
}
