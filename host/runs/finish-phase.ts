/** The tool with which a phase's executor reports. */
import * as v from 'valibot'
import { countChars, LIMITS } from '../contract.ts'
import { FINISH_PHASE, report } from '../contract/progress.ts'
import type { Session, Tool } from '../dsh/port.ts'
import type { Services } from '../execution/services.ts'
import { receivedIn } from '../plan/kept.ts'

export function carriesPhase({ runs }: Services, session: Session): boolean {
  const card = receivedIn(session.entries())
  // A branch inherits the card, but is no part of the run.
  if (card) return card.sessionId === session.id && card.phase !== undefined
  // The first request leaves before the card is written.
  return runs
    .in(session.id)
    .some(({ attempts }) =>
      attempts.some(
        ({ sessionId, handoff }) => sessionId === session.id && handoff?.phase && handoff.state !== 'stalled',
      ),
    )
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
