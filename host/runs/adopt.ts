/** Makes a run of what began without a record: in place, by DSH's own Approve, or in an older format. */
import type { RunRef } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import type { Services } from '../execution/services.ts'
import { type Plan, type Started, withRevision } from '../plan/plans.ts'
import { workIn } from '../plan/runs/progress.ts'
import type { Executor } from '../storage/older-runs.ts'
import type { Unfinished } from '../storage/receipts.ts'
import type { Setup } from '../storage/setup.ts'
import { compose } from './compose.ts'
import { observeAll } from './observe.ts'
import { apply, type Attempt, type Run } from './run.ts'

/** What a planner's log says of a run. */
export interface Trace {
  ref: RunRef
  /** With the text that ran. */
  plan: Plan
  card?: Started
  /** Where it began. */
  sessionId?: string
}

/** The saved switches, over the words and the permission that the run began with. */
async function setupAtStart(services: Services, planner: Session, { plan, card, sessionId }: Trace): Promise<Setup> {
  const entries = planner.entries()
  const inPlace = sessionId === planner.id
  const later = entries.filter(({ seq }) => seq > plan.seq)
  const start = inPlace
    ? workIn(entries, plan, false).entries[0]
    : later.find(({ type }) => type === 'card' || type === 'plan')
  const before = entries.filter(({ seq }) => seq < (start?.seq ?? Infinity))
  const { run } = compose(
    services,
    { session: { ...planner, entries: () => before, queued: () => [] }, plan },
    {
      options: {},
      note: card?.note ?? '',
      language: card?.language ?? 'en',
      model: card?.model ?? (await planner.model()),
    },
  )
  const executor =
    inPlace || sessionId === undefined
      ? undefined
      : await services.dsh.open(sessionId).catch((error: unknown) => void services.dsh.warn(String(error)))
  if (!executor) return { ...run.setup, permission: planner.permissionAt(start?.seq ?? Infinity) }
  const firstMessage = executor.entries().find(({ type }) => type === 'message')
  return { ...run.setup, preset: executor.preset(), permission: executor.permissionAt(firstMessage?.seq ?? Infinity) }
}

function fromExecutor({ attempt: number, seen, ...executor }: Executor, passed: boolean): Attempt {
  if (!seen) return { ...executor, number, passed }
  const { startedAt, endedAt } = seen.progress
  const worked = { ms: startedAt === null || endedAt === null ? 0 : endedAt - startedAt, since: null }
  // The last one's log may have gone on since.
  return {
    ...executor,
    number,
    passed,
    seen: { ...seen, progress: { ...seen.progress, worked }, running: !passed, endedWell: false, closed: false },
  }
}

function fromReceipt({ place, targetId, request, state, failure, order }: Unfinished): Attempt {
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

/** A receipt outlived its executor's enrolment only if the cards were still to be written. */
function withReceipts(attempts: Attempt[], receipts: Unfinished[]): Attempt[] {
  const ordered = receipts.map(fromReceipt)
  const enrolled = attempts.map(attempt => {
    const { handoff, request } = ordered.find(({ sessionId }) => sessionId === attempt.sessionId) ?? {}
    return handoff ? { ...attempt, request, handoff: { ...handoff, state: 'delivered' as const } } : attempt
  })
  return [
    ...enrolled,
    ...ordered.filter(({ sessionId }) => !attempts.some(other => other.sessionId === sessionId)).slice(-1),
  ]
}

/** It stores nothing. */
export async function adopt(services: Services, planner: Session, trace: Trace): Promise<Run> {
  const { ref, card, sessionId } = trace
  const older = services.olderRuns.get(ref)
  // One that stalled is void once its plan has run in place.
  const receipts = sessionId === planner.id ? [] : services.receipts.unfinishedOf(ref)
  const order = receipts.find(({ place }) => !place)?.order
  const plan = order?.revised ? withRevision(trace.plan, order.text.slice(...order.planAt)) : trace.plan

  const chosen = card && { model: card.model, modelName: card.modelName, note: card.note, request: card.request }
  const executors =
    older?.executors ??
    (sessionId === undefined ? [] : [{ position: 0, attempt: 0, sessionId, note: '', summaries: [] }])
  const attempts = executors.map((executor, index) => ({
    ...fromExecutor(executor, index < executors.length - 1),
    ...(index === 0 && !executor.model && chosen),
  }))
  let setup = older?.setup ?? order?.run?.setup ?? (await setupAtStart(services, planner, trace))
  if (order && !order.run) {
    const { images, note, language, location, preset, model, permission, pausedGoal } = order
    setup = { ...setup, images, note, language, location, preset, model, permission, pausedGoal }
  }
  const forgotten = card?.phases !== undefined && !setup.division
  let run = apply(
    {
      ref,
      review: plan.review,
      deliveryId: plan.deliveryId,
      title: plan.title,
      plan: plan.plan,
      revised: plan.revised,
      route: card?.route ?? (sessionId === planner.id ? 'in-place' : 'fresh'),
      setup,
      attempts: withReceipts(attempts, receipts),
      automatic: (older ?? order?.run)?.automatic ? 'on' : 'off',
      finished: false,
      endedAt: older?.ended || forgotten ? (older?.finishedAt ?? 0) : undefined,
      assessments: [],
      ...(forgotten && { forgotten }),
    },
    { type: 'restarted' },
  )
  await observeAll(
    services.dsh,
    () => run,
    event => (run = apply(run, event)),
  )
  return run
}
