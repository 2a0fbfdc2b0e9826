/** What the session header needs to know. */
import { leftBehindBy, wasApprovedOnCard } from '../approval/left-behind.ts'
import { type Grounded, standingOf } from '../approval/standing.ts'
import type { Cursor, PlanStatus, SessionRun, Status } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { receivedIn } from '../plan/kept.ts'
import { cardsIn, latestPlan, sameReview } from '../plan/plans.ts'
import { fileChangeOf, savedCopiesOf } from '../revision/file-change.ts'
import { waitingOn } from '../revision/markup.ts'
import { runsAround } from '../runs/adoption/find.ts'
import type { AdoptionServices } from '../runs/adoption/services.ts'
import { atWorkBeside } from '../runs/files/beside.ts'
import { isStarted } from '../runs/model/attempts.ts'
import { hasFixes, isOver, type Run } from '../runs/model/run.ts'
import { toShow } from '../runs/observation/refresh.ts'
import { summaryOf } from '../runs/view/view.ts'
import type { Services } from '../services.ts'
import { planToKeep } from '../session/keeping.ts'
import type { Subject } from '../session/subject.ts'
import { proposalFor } from './offers.ts'
import { relatedPlans, startsOn } from './related.ts'
import { usualChoices } from './remembered.ts'

export async function planStatus(
  services: Pick<Services, 'dsh' | 'runs' | 'revisions' | 'preferences' | 'operations'>,
  subject: Subject,
): Promise<PlanStatus> {
  const {
    session,
    plan: { review, title, origin },
  } = subject
  const named = { review, title, origin, ...relatedPlans(subject), ...waitingOn(services.revisions, subject) }
  const operation = services.operations.current(session.id)
  if (operation && sameReview(operation.review, review))
    return { ...named, standing: { state: 'working', stage: operation.stage } }
  const grounded = await standingOf(services, subject)
  const { grounds: _grounds, ...standing } = grounded
  return {
    ...named,
    standing,
    startsOn: await startsOn(services, subject, grounded),
    ...(await particularsOf(services, subject, grounded)),
  }
}

/** Works out the part of a plan's status that only some standings have. */
async function particularsOf(
  services: Pick<Services, 'revisions' | 'operations'>,
  subject: Subject,
  grounded: Grounded,
): Promise<Partial<PlanStatus>> {
  const { session, plan } = subject
  const failedSummary = services.operations.failedSummaryOf(plan.review)
  switch (grounded.state) {
    case 'pending':
      return {
        failedSummary,
        approveRunsOn: await session.model(),
        changedCopy: await changedCopyOf(services, subject),
      }
    case 'reopenable':
      return { failedSummary }
    case 'executed':
      return {
        sentNote: grounded.grounds.note || undefined,
        leftBehind: leftBehindBy(services, subject, grounded.grounds),
        approveRunsOn: wasApprovedOnCard(subject, grounded.grounds) ? await session.model() : undefined,
      }
    default:
      return {}
  }
}

async function changedCopyOf(
  services: Pick<Services, 'revisions'>,
  subject: Subject,
): Promise<PlanStatus['changedCopy']> {
  if (savedCopiesOf(services, subject).length === 0) return undefined
  const change = await fileChangeOf(services, subject)
  return (change?.state === 'changed' && change.saved?.path) || null
}

/**
 * The run that a session carries out. In a planner, its latest, unless that is over and an earlier one can still go on.
 */
export async function runToShow(
  services: AdoptionServices,
  session: Session,
  cursor: Cursor,
): Promise<Run | undefined> {
  const received = receivedIn(session.entries())
  for await (const found of runsAround(services, session, cursor)) {
    // An executor speaks of its own run, though the plan may have run again since.
    if (received?.deliveryId.startsWith(found.deliveryId) && found.ref.number !== (received.run?.number ?? 0)) continue
    const latest = await toShow(services, found, session.id)
    const goesOn = (run: Run): boolean =>
      run.ref.sessionId === session.id && (run.route === 'fresh' || hasFixes(run)) && isStarted(run) && !isOver(run)
    const open = isOver(latest)
      ? services.runs
          .list()
          .filter(goesOn)
          .toSorted((a, b) => a.ref.planSeq - b.ref.planSeq)
          .at(-1)
      : undefined
    return open ? toShow(services, open) : latest
  }
  return undefined
}

async function sessionRunOf(services: AdoptionServices, session: Session, cursor: Cursor): Promise<SessionRun | null> {
  const run = await runToShow(services, session, cursor)
  if (!run || run.forgotten) return null
  const summary = summaryOf(run)
  const own = summary.phased ? run.attempts.find(({ sessionId }) => sessionId === session.id) : undefined
  const received = receivedIn(session.entries())
  const isBranch = received !== undefined && received.sessionId !== session.id && run.ref.sessionId !== session.id
  return { ...summary, own: own?.position ?? null, ...(isBranch && { branch: true }), cursor }
}

/** A subagent's session cannot be opened, and has nothing to show. */
export async function sessionStatus(services: Services, session: Session | undefined): Promise<Status> {
  const plan = session && latestPlan(session.id, session.entries())
  const cursor = services.watches.cursor(...(session ? [session.id] : []))
  const received = session && receivedIn(session.entries())
  const origin = received ?? (session && cardsIn(session.entries()).find(card => card.kind === 'undelivered'))
  const beside = session && (plan || received) ? atWorkBeside(services.runs.list(), session) : []
  cursor.sessions.push(...beside.map(({ ref }) => ref.sessionId))
  const status = plan ? await planStatus(services, { session, plan }) : null
  const isPending = session && plan && status?.standing.state === 'pending'
  const usual = isPending ? await usualChoices(services, session) : undefined
  const { oneClick } = services.preferences.settings()
  return {
    ...(beside.length > 0 && { beside }),
    planner: origin ? { sessionId: origin.review.sessionId, title: origin.title } : null,
    planMissing: origin?.kind === 'undelivered',
    cursor,
    plan: status,
    keepingPlan: session !== undefined && planToKeep(services, session) !== undefined,
    oneClick,
    usual,
    proposal: isPending && (oneClick || usual) ? proposalFor(services, { session, plan }) : undefined,
    // A planner's log that does not load must not take its executor's header with it.
    run:
      (await (session &&
        sessionRunOf(services, session, cursor).catch((error: unknown) => services.dsh.warn(String(error))))) ?? null,
  }
}
