/** Changes to a run's record. All take their turn among the planner's, so each sees what the one before it did. */
import { randomUUID } from 'node:crypto'
import type { RunRef, Slot } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { changesOf } from '../../plan/runs/changes.ts'
import { progressOf } from '../../plan/runs/progress.ts'
import { saidTo } from '../../plan/utterances.ts'
import { type Executor, runKey, type RunRecord } from '../../storage/runs.ts'
import { releasePlan } from '../keeping.ts'
import type { Services } from '../services.ts'
import { inspectTarget } from '../target.ts'
import { settle } from '../handoff.ts'
import { findRun, type Found } from './find.ts'
import { isBusy, isPhased, pendingIn, workOf, viewOf } from './view.ts'

export async function inTurn<T>(services: Services, ref: RunRef, work: (found: Found) => Promise<T>): Promise<T> {
  const { plan } = await findRun(services, ref)
  return services.steering
    .run(plan.review, randomUUID(), 'starting', async () => work(await findRun(services, ref)))
    .finally(() => services.live.changed(ref.sessionId))
}

export const sameSlot = (a: Slot | null, b: Slot): boolean =>
  a !== null && runKey(a.run) === runKey(b.run) && a.position === b.position && a.attempt === b.attempt

export async function save(services: Services, found: Found, change: Partial<RunRecord>): Promise<Found> {
  const record = { ...found.record, ...change }
  const { state } = await viewOf(services, { ...found, record })
  record.finishedAt = state === 'done' || state === 'ended' ? (record.finishedAt ?? Date.now()) : undefined
  await services.runs.save(found.ref, record)
  return { ...found, record }
}

export function withExecutor(
  { executors }: RunRecord,
  sessionId: string,
  change: (executor: Executor) => Partial<Executor>,
): Pick<RunRecord, 'executors'> {
  return {
    executors: executors.map(executor =>
      executor.sessionId === sessionId ? { ...executor, ...change(executor) } : executor,
    ),
  }
}

/** A run without phases has one log, which is cheap enough to read. */
export function seenIn(found: Found, session: Session, { summaries }: Pick<Executor, 'summaries'>): Executor['seen'] {
  if (!isPhased(found) || session.running()) return undefined
  const work = workOf(found, session)
  return {
    progress: progressOf(session, work, true),
    changes: changesOf(session, work, summaries),
    told: saidTo(work.entries, session.queued()),
  }
}

/** Stores where the last phase stands before the run leaves it, in case a crash kept that from being done. */
export async function leave(services: Services, found: Found, change: Partial<Executor> = {}): Promise<Found> {
  const last = found.record.executors.at(-1)
  if (!last || (last.seen?.progress.state === 'done' && !change.marked)) return found
  const session = await services.dsh
    .open(last.sessionId)
    .catch((error: unknown) => void services.dsh.warn(String(error)))
  if (session) await releasePlan(session)
  return save(
    services,
    found,
    withExecutor(found.record, last.sessionId, () => ({ ...change, seen: session && seenIn(found, session, last) })),
  )
}

/** Gives up a hand-off that never arrived. One that did is finished instead, and the result is then true. */
export async function dropPending(services: Services, found: Found): Promise<boolean> {
  const pending = pendingIn(services, found)
  if (!pending) return false
  const { state } = await inspectTarget(services.dsh, pending)
  await (state === 'delivered'
    ? settle(services, found.session, pending, { code: 'interrupted' })
    : services.receipts.discard(pending))
  return state === 'delivered'
}

export function markDone(services: Services, slot: Slot): Promise<void> {
  return inTurn(services, slot.run, async found => {
    if (
      found.record.executors.some(
        ({ position, attempt, marked }) => marked && position === slot.position && attempt === slot.attempt,
      )
    )
      return
    if (!sameSlot((await viewOf(services, found)).can.markDone, slot) || (await dropPending(services, found)))
      throw new Refusal('run-changed')
    await leave(services, found, { marked: true })
  })
}

export async function endRun(services: Services, before: Found): Promise<void> {
  const { dsh, live } = services
  if (!(await viewOf(services, before)).can.end) return
  live.automatic.delete(runKey(before.ref))
  const found = (await dropPending(services, before)) ? await findRun(services, before.ref) : before
  const ended = await save(services, found, { ended: true })
  const { phases } = await viewOf(services, ended)
  await Promise.all(
    phases.map(async phase => {
      if (phase.sessionId !== null && isBusy(phase)) (await dsh.open(phase.sessionId))?.stop()
    }),
  )
  await leave(services, ended)
}
