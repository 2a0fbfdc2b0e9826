/** Follows executors as they work: stores what DSH would forget, tells open tabs, and goes on to the next phase. */
import * as v from 'valibot'
import { countChars, LIMITS, type RunRef } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import { FINISH_PHASE, report } from '../../contract/runs.ts'
import type { Session, Tool, TurnChanges } from '../../dsh/port.ts'
import { receivedIn } from '../../plan/kept.ts'
import { endedWell } from '../../plan/runs/progress.ts'
import { slotOf, type Unfinished } from '../../storage/receipts.ts'
import type { Services } from '../services.ts'
import { runsIn } from './find.ts'
import { advance } from './start.ts'
import { inTurn, save, seenIn, withExecutor } from './steer.ts'
import { isPhased, workOf } from './view.ts'

/** The hand-off into this session, before its card is there. */
function arriving({ receipts }: Services, { id }: Session): Unfinished | undefined {
  return receipts.unfinished().find(({ targetId, state }) => targetId === id && state !== 'stalled')
}

/** A branch inherits the card, but is no part of the run. */
function ownCard(session: Session): ReturnType<typeof receivedIn> {
  const card = receivedIn(session.entries())
  return card?.sessionId === session.id ? card : undefined
}

export function carriesPhase(services: Services, session: Session): boolean {
  return (arriving(services, session)?.order ?? ownCard(session))?.phase !== undefined
}

export function finishPhase(services: Services): Tool {
  return {
    name: FINISH_PHASE,
    description:
      'Report on your phase of the plan, as your last call. Say "done" only when all of your phase is carried out and checked, ' +
      'and "blocked" when you cannot go on. To ask the user something, ask instead of calling this.',
    parameters: {
      type: 'object',
      properties: {
        status: { type: 'string', enum: ['done', 'blocked'] },
        notes: {
          type: 'string',
          description:
            'For the user and the later phases, which see nothing else of this session: what you did, where you left the plan and why, ' +
            `and what remains. At most ${LIMITS.reportChars} characters.`,
        },
      },
      required: ['status', 'notes'],
    },
    // The call in the log is the report.
    run(args, session) {
      if (!carriesPhase(services, session)) throw new Error('Only the session that was given a phase can report on it.')
      const parsed = v.safeParse(report, args)
      if (!parsed.success)
        throw new Error('Nothing was recorded. Give "status", which is "done" or "blocked", and "notes", a string.')
      const chars = countChars(parsed.output.notes)
      if (chars > LIMITS.reportChars)
        throw new Error(
          `Nothing was recorded. The notes have ${chars} characters, and the limit is ${LIMITS.reportChars}. Shorten them and call again.`,
        )
      return 'Recorded. Do not begin another phase. End your turn with a short message to the user.'
    },
  }
}

export function follow(services: Services, session: Session, changes: TurnChanges | undefined): void {
  const { dsh, live, operations, runs } = services
  const receipt = arriving(services, session)
  const card = ownCard(session)
  const received = receipt ? slotOf(receipt).run : card?.run
  const plannerId = received?.sessionId ?? card?.review.sessionId
  if (received) live.stirred.add(session.id)
  live.changed(session.id)
  if (plannerId) live.changed(plannerId)
  if (runs.damage || (session.running() && !changes)) return

  const inPlace = [...runsIn(services, session)].find(({ record }) => record.executors[0]?.sessionId === session.id)
  for (const ref of [received, inPlace && workOf(inPlace, session).open ? inPlace.ref : undefined]) {
    if (!ref) continue
    // A quick executor can be done before its hand-off is.
    Promise.resolve(receipt && operations.settled(ref.sessionId))
      .then(() => record(services, ref, session, changes))
      .catch((error: unknown) =>
        dsh.warn(
          `could not record the run in session ${session.id}: ${failureOf(error).code} ${failureOf(error).detail ?? ''}`,
        ),
      )
  }
}

function record(services: Services, ref: RunRef, session: Session, changes: TurnChanges | undefined): Promise<void> {
  const { live, runs } = services
  return inTurn(services, ref, async found => {
    const executor = found.record.executors.find(({ sessionId }) => sessionId === session.id)
    const stored = runs.get(ref) !== undefined
    if (!executor || !workOf(found, session).open || (!stored && (!changes || isPhased(found)))) return
    if (!changes && !isPhased(found) && found.record.finishedAt !== undefined) return

    const summaries = [
      ...executor.summaries.filter(({ turn }) => turn !== changes?.turn),
      ...(changes ? [changes] : []),
    ]
    // What is stored must never be ahead of the log on disk.
    await session.flush()
    const length = session.entries().length
    const seen = seenIn(found, session, { summaries })
    const saved = await save(
      services,
      found,
      withExecutor(found.record, session.id, () => ({ summaries, seen })),
    )
    if (session.running() || session.entries().length !== length) return
    if (seen) live.stirred.delete(session.id)
    if (seen && executor === found.record.executors.at(-1) && endedWell(session.entries()))
      await advance(services, saved)
  })
}
