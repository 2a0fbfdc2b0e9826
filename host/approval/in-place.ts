/** Runs the plan in the session that wrote it. Success is reported only once the start is on disk. */
import { type ExecuteRequest, type Execution, type ModelChoice, writeCard } from '../contract.ts'
import { failureOf, orRefuse, Refusal } from '../contract/refusal.ts'
import type { Outgoing, Review } from '../dsh/port.ts'
import { safeguardsOf } from '../plan/phases/safeguards.ts'
import { turnEndedAfter } from '../plan/plans.ts'
import { begunHere } from '../plan/proof.ts'
import { type Addition, afterApproval, lateApproval, noteText } from '../prompts/first-message.ts'
import { wholeBrief } from '../prompts/runs/brief.ts'
import { describeTrials, TRIAL_WORDING } from '../prompts/runs/trials.ts'
import { planFileOf } from '../revision/kept-in.ts'
import { findRun } from '../runs/adoption/find.ts'
import { firstRunOf } from '../runs/start/compose.ts'
import { onModel, sendInMode, START_TIMEOUT_MS, until, untilRequested } from '../session/delivery.ts'
import { nameOfModel, requireContinuable } from '../session/requirements.ts'
import type { Subject } from '../session/subject.ts'
import { wordsForApproval } from '../session/summarized-words.ts'
import type { ApprovalServices } from './services.ts'
import { lostRace } from './standing.ts'

export interface Start extends Subject {
  request: ExecuteRequest
  /** This is the digest by which a repeat of this request is known. */
  key: string
}

export async function runInPlace(
  services: ApprovalServices,
  start: Start,
  review: Review | undefined,
): Promise<Execution> {
  const { session, request } = start
  const previous = await session.model()
  const model = request.model ?? previous
  await requireContinuable(services.dsh, session, model, previous)
  const follower = await failedTrialsFor(services, start)

  // The review is held, so that DSH's own Approve cannot win the race and start on a model that we have yet to take
  // back.
  const begin = (approval: () => Promise<boolean>): Promise<boolean> => onModel(session, model, previous, approval)
  const won = await (review
    ? review.hold(() => begin(() => approve(services, start, review, follower)))
    : begin(() => approveLate(services, start, follower)))
  if (!won) throw await lostRace(services, start)
  await confirm(services, start, model)
  return { route: request.route, sessionId: session.id, warnings: [] }
}

/**
 * Works out what to send with an approval. An earlier approval that a crash cut off may have left the brief and the
 * note in the context.
 */
export function additionFor(
  services: Pick<ApprovalServices, 'revisions'>,
  subject: Subject,
  request: Pick<ExecuteRequest, 'note' | 'language' | 'checks'>,
): Addition {
  const { note, language } = request
  const { session, plan } = subject
  const isThere = (text: string | undefined): boolean => text !== undefined && wasInjected(subject, text)
  const brief = briefFor(services, subject, request)
  return {
    said: wordsForApproval(session, plan, language),
    plan: plan.revised || !session.holds(plan.plan, plan) ? plan.plan : undefined,
    revised: plan.revised,
    brief: isThere(brief) ? undefined : brief,
    note: isThere(noteText(note, language)) ? '' : note,
    language,
  }
}

function briefFor(
  services: Pick<ApprovalServices, 'revisions'>,
  subject: Subject,
  request: Pick<ExecuteRequest, 'language' | 'checks'>,
): string | undefined {
  const terms = { language: request.language, planFile: planFileOf(services, subject), check: checkIn(request) }
  return wholeBrief(subject.plan.plan, { ...terms, inPlace: true })
}

const checkIn = ({ checks }: Pick<ExecuteRequest, 'checks'>): string | undefined =>
  safeguardsOf({ checks }, 1).checks?.[0]

async function failedTrialsFor(
  { trials }: Pick<ApprovalServices, 'trials'>,
  { session, plan, request }: Start,
): Promise<Outgoing['follower']> {
  const site = { ref: firstRunOf(plan), location: session.location(), permission: session.permission() }
  const text = describeTrials(await trials.failures(request.trials, site, request.checks), request.language)
  return text === undefined ? undefined : { text, summary: TRIAL_WORDING[request.language].summary }
}

const additionId = ({ plan }: Subject): string => `${plan.deliveryId}-addition`

/** Tells whether this plan's last approval got as far as putting `text` before the model. */
function wasInjected(subject: Subject, text: string): boolean {
  const last = subject.session
    .entries()
    .findLast(entry => entry.type === 'message' && entry.message.deliveryId === additionId(subject))
  return last?.type === 'message' && last.message.text.includes(text) && subject.session.holds(text)
}

async function approve(
  services: Pick<ApprovalServices, 'revisions'>,
  start: Start,
  review: Review,
  follower: Outgoing['follower'],
): Promise<boolean> {
  const { session, plan, request } = start
  const text = afterApproval(additionFor(services, start, request))
  if (!(await review.approve())) return false
  if (text === '') return true
  // DSH's approval cannot carry text. The text is injected after it, or it could reach the model while that still
  // plans.
  const withdraw = session.inject({ deliveryId: additionId(start), text, follower })
  void until(session, () => begunHere(session.entries(), plan) || turnEndedAfter(session.entries(), plan.seq)).then(
    withdraw,
  )
  return true
}

async function approveLate(
  services: Pick<ApprovalServices, 'revisions'>,
  start: Start,
  follower: Outgoing['follower'],
): Promise<true> {
  const { session, plan, request } = start
  await sendInMode(
    session,
    { deliveryId: plan.deliveryId, text: lateApproval(additionFor(services, start, request)), images: [], follower },
    false,
  )
  return true
}

function decided({ session, plan }: Subject): boolean {
  return begunHere(session.entries(), plan) || !session.running()
}

/** Writes the card once the plan has begun, however late that is. Only the answer to the request has a deadline. */
async function confirm(services: ApprovalServices, start: Start, model: ModelChoice): Promise<void> {
  const { dsh } = services
  const {
    session,
    plan,
    request: { route, note, language },
    key,
  } = start
  const carded = Promise.all([nameOfModel(dsh, model), until(session, () => decided(start))]).then(
    async ([modelName]) => {
      if (!begunHere(session.entries(), plan)) throw new Refusal('delivery-failed')
      const { review, title } = plan
      const revision = plan.revised ? plan.plan : undefined
      session.addCard(
        writeCard({
          kind: 'started',
          review,
          title,
          sessionId: session.id,
          note,
          language,
          brief: briefFor(services, start, start.request),
          check: checkIn(start.request),
          route,
          model,
          modelName,
          request: key,
          revision,
        }),
      )
      await untilRequested(session)
      await orRefuse('start-unconfirmed', () => session.flush())
      await findRun(services, firstRunOf(plan), true)
        .then(({ ref }) => services.engine.caughtUp(ref))
        .catch((error: unknown) => dsh.warn(`could not store the run in session ${session.id}: ${String(error)}`))
    },
  )
  carded.catch((error: unknown) =>
    dsh.warn(`the plan of session ${session.id} did not start in place: ${failureOf(error).code}`),
  )
  if (!(await until(session, () => decided(start), START_TIMEOUT_MS))) throw new Refusal('start-unconfirmed')
  await carded
}
