/** Finds runs. Those that are not stored are known from their planner's log, and adopted. */
import type { Cursor, RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { receivedIn } from '../../plan/kept.ts'
import { cardsIn, planOf, revisionRunIn, startedIn, withRevision } from '../../plan/plans.ts'
import { proofOf } from '../../plan/proof.ts'
import { openSession } from '../../session/subject.ts'
import type { RunServices } from '../engine/services.ts'
import { isStarted } from '../model/attempts.ts'
import type { Run } from '../model/run.ts'
import { sameRun } from '../model/slots.ts'
import { adopt, type Trace } from './adopt.ts'
import type { AdoptionServices } from './services.ts'

/**
 * Yields a session's runs, newest first. In a branched session, a run that was handed off still belongs to the parent,
 * which its `ref` names.
 */
export function* tracesIn(session: Session, hasRecord: (ref: RunRef) => boolean): Generator<Trace> {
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
    const sessionId = first?.route === 'fresh' ? first.review.sessionId : session.id
    const refOf = (number: number): RunRef => ({ sessionId, planSeq: entry.seq, number })
    if (!proof && !hasRecord(refOf(0))) continue

    const revision = revisionRunIn(own)
    const plan = revision === undefined ? submitted : withRevision(submitted, revision)
    const cards = new Map(repeats.flatMap(card => (card.run?.planSeq === entry.seq ? [[card.run.number, card]] : [])))
    let last = Math.max(0, ...cards.keys())
    while (hasRecord(refOf(last + 1))) last++
    for (let number = last; number > 0; number--) {
      yield { ref: refOf(number), plan, card: cards.get(number), sessionId: cards.get(number)?.sessionId }
    }
    yield { ref: refOf(0), plan, card: first, sessionId: proof?.sessionId }
  }
}

/** A hand-off that never arrived gives way to the plan's start in place. */
function storedFor({ runs }: Pick<RunServices, 'runs'>, { ref, sessionId }: Trace): Run | undefined {
  const stored = runs.get(ref)
  return stored && (isStarted(stored) || sessionId !== ref.sessionId) ? stored : undefined
}

export const canStore = ({ runs }: Pick<RunServices, 'runs'>, run: Run): boolean =>
  !run.forgotten && !runs.damageOf(run.ref)

/**
 * Returns the run of a trace. A run that only the log knows is stored only with `keep`, since merely looking at old
 * runs must not evict newer ones.
 */
async function runFrom(services: AdoptionServices, planner: Session, trace: Trace, keep: boolean): Promise<Run> {
  const run = storedFor(services, trace) ?? (await adopt(services, planner, trace))
  // Another request may have adopted it meanwhile.
  const stored = storedFor(services, trace)
  if (!stored && keep && canStore(services, run)) services.engine.dispatch(run.ref, { type: 'adopted', run })
  return stored ?? run
}

export async function lookUp(services: AdoptionServices, ref: RunRef, keep: boolean = false): Promise<Run | undefined> {
  const stored = services.runs.get(ref)
  if (stored && isStarted(stored)) return stored
  const planner = await openSession(services.dsh, ref.sessionId)
  const trace = [...tracesIn(planner, services.runs.has)].find(candidate => sameRun(candidate.ref, ref))
  return trace && runFrom(services, planner, trace, keep)
}

export async function findRun(services: AdoptionServices, ref: RunRef, keep: boolean = false): Promise<Run> {
  const run = await lookUp(services, ref, keep)
  if (!run) throw new Refusal('run-not-found')
  return run
}

/**
 * Yields the runs of a session's own plans, and then those of the plan that it received. Each planner that is read
 * joins `cursor`. A plan whose very first attempt has not arrived is left out, since its standing tells of that.
 */
export async function* runsAround(services: AdoptionServices, session: Session, cursor: Cursor): AsyncGenerator<Run> {
  async function* runsOf(planner: Session, traces: Trace[]): AsyncGenerator<Run> {
    for (const trace of traces) {
      const run = await runFrom(services, planner, trace, false)
      if (run.ref.number > 0 || isStarted(run)) yield run
    }
  }
  async function* runsElsewhere(plannerId: string, isSought: (trace: Trace) => boolean): AsyncGenerator<Run> {
    if (!cursor.sessions.includes(plannerId)) cursor.sessions.push(plannerId)
    const planner = await services.dsh.open(plannerId)
    if (planner) yield* runsOf(planner, [...tracesIn(planner, services.runs.has)].filter(isSought))
  }

  for (const trace of tracesIn(session, services.runs.has)) {
    const { sessionId, planSeq, number } = trace.ref
    if (sessionId === session.id) yield* runsOf(session, [trace])
    else if (number === 0) yield* runsElsewhere(sessionId, ({ ref }) => ref.planSeq === planSeq)
  }
  const received = receivedIn(session.entries())
  if (received)
    yield* runsElsewhere(received.review.sessionId, ({ plan }) => received.deliveryId.startsWith(plan.deliveryId))
}
