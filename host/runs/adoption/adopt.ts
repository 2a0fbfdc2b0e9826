/** Makes a run of what began without a record: in place, by DSH's own Approve, or while nobody watched. */
import type { RunRef } from '../../contract.ts'
import type { Dsh, Session } from '../../dsh/port.ts'
import { receivedIn } from '../../plan/kept.ts'
import type { Plan, Started } from '../../plan/plans.ts'
import { workIn } from '../../plan/work/progress.ts'
import type { Setup } from '../../storage/setup.ts'
import { apply } from '../model/apply.ts'
import { isStarted } from '../model/attempts.ts'
import { type Run, takesReports } from '../model/run.ts'
import { observe, observeAll, workOf } from '../observation/observe.ts'
import { compose, type ComposingServices } from '../start/compose.ts'
import type { AdoptionServices } from './services.ts'

/** A trace is what a planner's log says of a run. */
export interface Trace {
  ref: RunRef
  /** This is the plan, with the text that ran. */
  plan: Plan
  card?: Started
  /** This is the session in which the run began. */
  sessionId?: string
}

/**
 * Reconstructs a run's setup from the saved settings, and from the user's words and the permission at the time when it
 * began.
 */
export async function setupAtStart(
  services: ComposingServices,
  planner: Session,
  { plan, card, sessionId }: Trace,
): Promise<Setup> {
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
      checks: card?.check === undefined ? undefined : [card.check],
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

/** Returns a session as it stood when one of its turns had ended. */
function upTo(session: Session, seq: number): Session {
  return {
    ...session,
    entries: () => session.entries().filter(entry => entry.seq <= seq),
    turns: () => session.turns().filter(({ endSeq }) => endSeq <= seq),
    running: () => false,
    delegating: () => false,
    archived: () => false,
  }
}

/**
 * A turn that only talked leaves a run waiting for the user, but only if the run was followed at the time. One that
 * came to rest that way before `watchedSince` and has no record is history, and counts as done.
 */
async function withTalkAsDone(dsh: Dsh, run: Run, watchedSince: number): Promise<Run> {
  const [attempt] = run.attempts
  if (!attempt || !isStarted(run) || takesReports(run, 0)) return run
  // A log that does not load is reported when it is observed.
  const session = await dsh.open(attempt.sessionId).catch(() => undefined)
  const end =
    session && workOf(run, session).entries.findLast(entry => entry.type === 'turn-end' && entry.at < watchedSince)
  if (!session || !end || receivedIn(session.entries())?.checked) return run
  const event = observe(run, attempt, upTo(session, end.seq))
  if (event.seen.progress.reason !== 'no-work') return run
  const progress = { ...event.seen.progress, state: 'done', reason: null } as const
  return apply(run, { ...event, seen: { ...event.seen, progress, stale: true } })
}

/** Brings a run that nobody has followed up to date by reading its sessions. */
export async function afterReading(dsh: Dsh, unwatched: Run, watchedSince: number): Promise<Run> {
  let run = await withTalkAsDone(dsh, apply(unwatched, { type: 'restarted', atWork: [] }), watchedSince)
  await observeAll(
    dsh,
    () => run,
    event => (run = apply(run, event)),
  )
  return run
}

/** Makes the run, and stores nothing. */
export async function adopt(services: AdoptionServices, planner: Session, trace: Trace): Promise<Run> {
  const { ref, plan, card, sessionId } = trace
  const chosen = card && { model: card.model, modelName: card.modelName, note: card.note, request: card.request }
  // A run that began before the plugin loaded has lost its record, and with that whatever its check said.
  const startedAt = planner.timeOf(planner.entries().findLast(({ type }) => type === 'card')?.seq ?? plan.seq)
  const owesCheck = card?.check !== undefined && startedAt >= services.watching.since
  const run: Run = {
    ref,
    review: plan.review,
    deliveryId: plan.deliveryId,
    title: plan.title,
    plan: plan.plan,
    revised: plan.revised,
    route: card?.route ?? (sessionId === planner.id ? 'in-place' : 'fresh'),
    setup: await setupAtStart(services, planner, trace),
    attempts: sessionId === undefined ? [] : [{ position: 0, number: 0, sessionId, note: '', ...chosen }],
    automatic: 'off',
    finished: false,
    assessments: [],
    ...(card?.phases !== undefined && { forgotten: true, endedAt: 0 }),
  }
  // A run whose record cannot be read was followed, whenever it ran.
  const read = await afterReading(services.dsh, run, services.runs.damageOf(ref) ? 0 : services.watching.since)
  return owesCheck ? apply({ ...read, finished: false }, { type: 'acted', sessionId: sessionId! }) : read
}
