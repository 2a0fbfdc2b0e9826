/** Joins a run's records of format 2 with what its planner's log says, into one record of format 3. Pure. */
import { withRevision } from '../plan/plans.ts'
import type { Trace } from '../runs/adoption/adopt.ts'
import type { Setup } from '../storage/setup.ts'
import type { Executor, OlderRun, Receipt, Unfinished } from './format-2.ts'

export interface OlderRecords {
  run: OlderRun | undefined
  receipts: Receipt[]
}

function fromExecutor({ attempt: number, seen, ...executor }: Executor, passed: boolean) {
  if (!seen) return { ...executor, number, passed }
  const { startedAt, endedAt } = seen.progress
  const worked = { ms: startedAt === null || endedAt === null ? 0 : endedAt - startedAt, since: null }
  // The last executor's log may have gone on since, so it counts as running until it is read again.
  return {
    ...executor,
    number,
    passed,
    seen: { ...seen, progress: { ...seen.progress, worked }, running: !passed, endedWell: false, closed: false },
  }
}

function fromReceipt({ place, targetId, request, state, failure, order }: Unfinished) {
  const { model, note, text, planAt, phase, words, queued } = order
  return {
    position: place?.position ?? 0,
    number: place?.attempt ?? 0,
    sessionId: targetId,
    model,
    note,
    request,
    handoff: { state, text, planAt, phase, failure, claim: place ? undefined : { words, queued } },
    summaries: [],
  }
}

/** An executor's receipt is unfinished only if its message arrived and the cards were still to be written. */
function withReceipts(attempts: { sessionId: string }[], receipts: Unfinished[]): object[] {
  const ordered = receipts.map(fromReceipt)
  const arrived = attempts.map(attempt => {
    const { handoff, request } = ordered.find(({ sessionId }) => sessionId === attempt.sessionId) ?? {}
    return handoff ? { ...attempt, request, handoff: { ...handoff, state: 'delivered' } } : attempt
  })
  const pending = ordered.filter(({ sessionId }) => !attempts.some(other => other.sessionId === sessionId))
  return [...arrived, ...pending.slice(-1)]
}

/** A receipt of format 1 has the choices for the session, and none of the rest. */
function setupOf(run: OlderRun | undefined, order: Unfinished['order'] | undefined, logged: Setup): Setup {
  const setup = run?.setup ?? order?.run?.setup ?? logged
  if (!order || order.run) return setup
  const { images, note, language, location, preset, model, permission, pausedGoal } = order
  return { ...setup, images, note, language, location, preset, model, permission, pausedGoal }
}

/** Undefined if the records add nothing to the log. `logged` is the setup as far as the log shows it. */
export function toFormat3({ run, receipts }: OlderRecords, trace: Trace, logged: Setup, now: number) {
  const { ref, card } = trace
  const inPlace = trace.sessionId === ref.sessionId
  // A hand-off that stalled is void once its plan has run in place.
  const unfinished = inPlace ? [] : receipts.filter(receipt => receipt.state !== 'done')
  const done = receipts.filter(receipt => receipt.state === 'done').find(({ place }) => !place)
  const isOnlyProof = done !== undefined && trace.sessionId === undefined
  if (!run && unfinished.length === 0 && !isOnlyProof) return undefined

  const order = unfinished.find(({ place }) => !place)?.order
  const plan = order?.revised ? withRevision(trace.plan, order.text.slice(...order.planAt)) : trace.plan
  const sessionId = trace.sessionId ?? done?.targetId
  const executors =
    run?.executors ?? (sessionId === undefined ? [] : [{ position: 0, attempt: 0, sessionId, note: '', summaries: [] }])
  const chosen = card && { model: card.model, modelName: card.modelName, note: card.note }
  const attempts = executors.map((executor, index) => ({
    ...fromExecutor(executor, index < executors.length - 1),
    ...(index === 0 && { request: (card ?? done)?.request, ...(!executor.model && chosen) }),
  }))
  return {
    version: 3,
    // The oldest runs are evicted first, so a migrated one keeps its age.
    savedAt: run?.finishedAt ?? now,
    run: {
      ref,
      review: plan.review,
      deliveryId: plan.deliveryId,
      title: plan.title,
      plan: plan.plan,
      revised: plan.revised,
      route: card?.route ?? (inPlace ? 'in-place' : 'fresh'),
      setup: setupOf(run, order, logged),
      attempts: withReceipts(attempts, unfinished),
      automatic: (run ?? order?.run)?.automatic ? 'on' : 'off',
      finished: false,
      endedAt: run?.ended ? (run.finishedAt ?? 0) : undefined,
      assessments: [],
    },
  }
}
