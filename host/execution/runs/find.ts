/** Finds runs. The planner's log says which there are, so those from format 1 and the native Approve are among them. */
import type { Cursor, RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { receivedIn } from '../../plan/kept.ts'
import { proofOf } from '../../plan/proof.ts'
import { cardsIn, planOf, type Started, startedIn, withRevision } from '../../plan/plans.ts'
import type { Executor, RunRecord } from '../../storage/runs.ts'
import type { Services } from '../services.ts'
import { openSession } from '../standing.ts'
import type { Subject } from '../subject.ts'

/** `session` is the planner, and `plan` the text that ran. */
export interface Found extends Subject {
  ref: RunRef
  card: Started | undefined
  /** Made up from the log if none is stored. */
  record: RunRecord
  /** No later run of its plan exists. */
  latest: boolean
}

/** Newest first. In a branch, a run that was handed off is still its parent's: `ref` says so. */
export function* runsIn({ runs }: Services, session: Session): Generator<Found> {
  const entries = session.entries()
  const repeats = cardsIn(entries)
    .filter(card => card.kind === 'started')
    .filter(card => card.run)
  let end = entries.length
  for (let index = end - 1; index >= 0; index--) {
    const entry = entries[index]!
    if (entry.type !== 'plan') continue
    const own = entries.slice(index, end)
    const submitted = planOf(session.id, entry)
    const proof = proofOf(own, submitted, end === entries.length && session.running() && !session.inPlanMode())
    end = index
    const first = startedIn(own)
    const refOf = (number: number): RunRef => ({
      sessionId: first?.route === 'fresh' ? first.review.sessionId : session.id,
      planSeq: entry.seq,
      number,
    })
    if (!proof) continue

    const plan = first?.revision === undefined ? submitted : withRevision(submitted, first.revision)
    const cards = new Map(repeats.flatMap(card => (card.run?.planSeq === entry.seq ? [[card.run.number, card]] : [])))
    let last = Math.max(0, ...cards.keys())
    while (runs.get(refOf(last + 1))) last++
    for (let number = last; number >= 0; number--) {
      const card = number === 0 ? first : cards.get(number)
      const sessionId = number === 0 ? proof.sessionId : card?.sessionId
      const executors: Executor[] =
        sessionId === undefined ? [] : [{ position: 0, attempt: 0, sessionId, note: '', summaries: [] }]
      yield {
        session,
        plan,
        ref: refOf(number),
        card,
        record: runs.get(refOf(number)) ?? { executors },
        latest: number === last,
      }
    }
  }
}

export async function findRun(services: Services, { sessionId, planSeq, number }: RunRef): Promise<Found> {
  const found = [...runsIn(services, await openSession(services.dsh, sessionId))].find(
    ({ ref }) => ref.sessionId === sessionId && ref.planSeq === planSeq && ref.number === number,
  )
  if (!found) throw new Refusal('run-not-found')
  return found
}

/** The runs of a session's own plans, and then of the plan that it received. Each planner that is read joins `cursor`. */
export async function* runsAround(services: Services, session: Session, cursor: Cursor): AsyncGenerator<Found> {
  async function* runsOf(plannerId: string, isSought: (found: Found) => boolean): AsyncGenerator<Found> {
    if (!cursor.sessions.includes(plannerId)) cursor.sessions.push(plannerId)
    const planner = await services.dsh.open(plannerId)
    if (planner) yield* [...runsIn(services, planner)].filter(isSought)
  }
  for (const found of runsIn(services, session)) {
    const { sessionId, planSeq } = found.ref
    if (sessionId === session.id) yield found
    else if (found.latest) yield* runsOf(sessionId, ({ ref }) => ref.planSeq === planSeq)
  }
  const received = receivedIn(session.entries())
  if (received) yield* runsOf(received.review.sessionId, ({ plan }) => received.deliveryId.startsWith(plan.deliveryId))
}
