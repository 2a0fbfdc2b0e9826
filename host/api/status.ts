/** What the session header needs to know. */
import type { PlanStatus, RunStatus, Status } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { planToKeep } from '../execution/keeping.ts'
import { waitingOn } from '../revision/markup.ts'
import { runsAround } from '../execution/runs/find.ts'
import { viewOf } from '../execution/runs/view.ts'
import type { Services } from '../execution/services.ts'
import { standingOf } from '../execution/standing.ts'
import type { Subject } from '../execution/subject.ts'
import { receivedIn } from '../plan/kept.ts'
import { latestPlan, sameReview } from '../plan/plans.ts'
import { relatedPlans, startsOn } from './related.ts'

export async function planStatus(services: Services, subject: Subject): Promise<PlanStatus> {
  const {
    session,
    plan: { review, title, origin },
  } = subject
  const named = { review, title, origin, ...relatedPlans(subject), ...waitingOn(services.revisions, subject) }
  const operation = services.operations.current(session.id)
  if (operation && sameReview(operation.review, review))
    return { ...named, standing: { state: 'working', stage: operation.stage, phase: operation.stage } }
  const grounded = await standingOf(services, subject)
  const { grounds: _grounds, ...standing } = grounded
  return {
    ...named,
    standing,
    startsOn: await startsOn(services, subject, grounded),
    ...(grounded.state === 'executed' && grounded.grounds.note && { sentNote: grounded.grounds.note }),
  }
}

async function runStatus(services: Services, session: Session): Promise<RunStatus | null> {
  const cursor = services.live.cursor(session.id)
  const received = receivedIn(session.entries())
  for await (const found of runsAround(services, session, cursor)) {
    // An executor speaks of its own run, though the plan may have run again since.
    if (received?.deliveryId.startsWith(found.plan.deliveryId) && found.ref.number !== (received.run?.number ?? 0))
      continue
    const own = found.record.executors.find(({ sessionId }) => sessionId === session.id)
    const { state, position, count, phased, forgotten } = await viewOf(services, found)
    return forgotten ? null : { state, position, count, phased, own: phased ? (own?.position ?? null) : null, cursor }
  }
  return null
}

/** A subagent's session cannot be opened, and has nothing to show. */
export async function statusOf(services: Services, session: Session | undefined): Promise<Status> {
  const plan = session && latestPlan(session.id, session.entries())
  const received = session && receivedIn(session.entries())
  return {
    planner: received ? { sessionId: received.review.sessionId, title: received.title } : null,
    plan: plan ? await planStatus(services, { session, plan }) : null,
    keepingPlan: session !== undefined && planToKeep(services, session) !== undefined,
    oneClick: services.preferences.settings().oneClick,
    // A planner's log that does not load must not take its executor's header with it.
    run:
      (await (session && runStatus(services, session).catch((error: unknown) => services.dsh.warn(String(error))))) ??
      null,
  }
}
