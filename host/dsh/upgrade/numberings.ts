/** Decides once for each session under which numbers the port shows its log. See `numbering.ts`. */
import type { Context } from '@deepseek-ai/cordis'
import * as v from 'valibot'
import { COMMANDS } from '../../contract.ts'
import { PLAN_TOOL } from '../log/reader.ts'
import type { Table } from '../port.ts'
import type { DshSession, LogEvent } from '../runtime/shapes.ts'
import { warn } from '../warnings.ts'
import { AS_LOGGED, type Numbering, numberingOf, type Shift, shiftsBetween } from './numbering.ts'
import { olderEventsOf } from './older-log.ts'

const record = v.object({ version: v.literal(1), shifts: v.array(v.tuple([v.number(), v.number()])) })

/** Whether a record, a card or a notice of ours may hold a number because of this event. */
function mayBeNamed({ type, data }: LogEvent): boolean {
  const name = (data as { name?: string } | null)?.name
  return type === 'compaction/prune' || name === PLAN_TOOL || name === COMMANDS.link
}

export function numberingsIn(ctx: Context, table: Table): (session: DshSession) => Numbering {
  const decided = new WeakMap<DshSession, Numbering>()

  function storedFor(sessionId: string | undefined): Shift[] | undefined {
    const stored = sessionId && table.get(sessionId)
    return v.is(record, stored) ? stored.shifts : undefined
  }

  function inheritedBy({ header, inheritedEventCount: end }: DshSession): ReturnType<typeof shiftsBetween> {
    return { shifts: storedFor(header.parentSession)?.filter(([logged]) => logged < end) ?? [], end }
  }

  function decide(session: DshSession): Shift[] | undefined {
    const events = session.snapshotEvents()
    if (!events.some(mayBeNamed)) return undefined
    const older = olderEventsOf(ctx, session)
    const { shifts, end } = older ? shiftsBetween(older, events) : inheritedBy(session)
    // An earlier release has worked here since, and what it stored has DSH's numbers.
    if (shifts.length === 0 || events.slice(end).some(mayBeNamed)) return undefined
    table
      .put(session.id, { version: 1, shifts })
      .catch((error: unknown) => warn(`could not save the numbering of session ${session.id}: ${String(error)}`))
    return shifts
  }

  return session => {
    if (!decided.has(session)) {
      let shifts = storedFor(session.id)
      try {
        shifts ??= decide(session)
      } catch (error) {
        warn(`could not read the log that DSH 0.1 wrote for session ${session.id}: ${String(error)}`)
      }
      decided.set(session, shifts ? numberingOf(shifts) : AS_LOGGED)
    }
    return decided.get(session)!
  }
}
