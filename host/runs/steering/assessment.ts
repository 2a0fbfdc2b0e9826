/** Asks the planner what it makes of a run. */
import {
  type AssessmentPreview,
  type AssessmentRequest,
  type Catalog,
  LIMITS,
  listedModel,
  type ModelChoice,
  sameChoice,
} from '../../contract.ts'
import { failureOf, orRefuse, Refusal, refuseIf } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { digestOf } from '../../hash.ts'
import { holdsDelivery, planEntryAt } from '../../plan/plans.ts'
import { type Assessed, assessmentMessage } from '../../prompts/runs/assessment.ts'
import { ASSESSMENT_WORDING } from '../../prompts/runs/assessment-wording.ts'
import { quoteTold } from '../../prompts/runs/messages.ts'
import { onModel, sendInMode } from '../../session/delivery.ts'
import { requireContinuable, requireFits } from '../../session/requirements.ts'
import { openSession } from '../../session/subject.ts'
import { canStore, findRun } from '../adoption/find.ts'
import type { RunServices } from '../engine/services.ts'
import { filesOf } from '../files/changes.ts'
import { withPassesCompared } from '../files/passes.ts'
import type { Run } from '../model/run.ts'
import { refreshed } from '../observation/refresh.ts'
import { quoteCarried, toldIn } from '../start/message.ts'
import { viewOf } from '../view/view.ts'
import type { SteeringServices } from './steer.ts'

const HALF_DIGEST = 32

const deliveryIdOf = (digest: string): string => `great-plan-review-${digest.slice(0, HALF_DIGEST)}`

async function requirePlanner({ dsh }: Pick<RunServices, 'dsh'>, planner: Session, model: ModelChoice): Promise<void> {
  if (planner.running()) throw new Refusal('turn-running')
  await requireContinuable(dsh, planner, model, await planner.model())
}

/** Returns the model of the request that wrote the plan, if it is still there. */
function authorOf(catalog: Catalog, writer: ModelChoice | undefined, current: ModelChoice): ModelChoice {
  const listed = writer && listedModel(catalog, writer)
  if (!listed) return current
  // A request names the provider's default effort, where a choice leaves it out.
  const isCurrent = sameChoice(writer, { ...current, effort: current.effort ?? listed.defaultEffort })
  return isCurrent ? current : writer
}

function versionIn(run: Run): Assessed['version'] {
  if (run.edits?.some(({ replaced }) => replaced.plan !== run.plan)) return 'edited'
  return run.revised ? 'revision' : 'plan'
}

export async function previewAssessment(
  services: SteeringServices,
  request: AssessmentRequest,
): Promise<AssessmentPreview> {
  const { dsh } = services
  const { run: ref, language, question } = request
  requireFits(question, LIMITS.noteChars, 'question-too-long')
  const planner = await openSession(dsh, ref.sessionId)
  const run = await withPassesCompared(services, await refreshed(services, await findRun(services, ref)))
  const entry = planEntryAt(planner.entries(), ref.planSeq)
  const authored = entry !== undefined && entry.origin.kind !== 'file'
  // In place, what the user said is the planner's own conversation.
  const told = toldIn(
    { ...run, setup: { ...run.setup, language } },
    run.attempts.filter(({ sessionId }) => sessionId !== planner.id),
  )
  const assessed = {
    run: viewOf(run),
    files: await filesOf(services, run),
    version: versionIn(run),
    skipped: run.setup.division?.skipped ?? [],
    authored,
    said: [quoteCarried(run.setup, language), quoteTold(ASSESSMENT_WORDING[language].said, told, language)],
    question,
  }
  const isInContext = !run.revised && planner.holds(run.plan, entry)
  const text = assessmentMessage({ ...assessed, plan: isInContext ? undefined : run.plan }, language)

  const [catalog, current] = await Promise.all([dsh.catalog(), planner.model()])
  const author = authorOf(catalog, authored ? planner.modelAt(ref.planSeq) : undefined, current)
  const model = request.model ?? author
  // The digest's first half covers what is asked, and stays the same once the message itself has put the plan into the
  // context.
  const asked = digestOf([
    ref,
    assessmentMessage({ ...assessed, plan: undefined }, language),
    model.provider,
    model.model,
  ])
  const digest = asked.slice(0, HALF_DIGEST) + digestOf(text).slice(0, HALF_DIGEST)
  const obstacle = await requirePlanner(services, planner, model).then(() => null, failureOf)
  return {
    text,
    digest,
    sent: holdsDelivery(planner.entries(), deliveryIdOf(digest)),
    obstacle,
    model,
    author,
    current,
    catalog,
  }
}

export function sendAssessment(services: SteeringServices, request: AssessmentRequest, shown: string): Promise<void> {
  const { run: ref, question } = request
  const deliveryId = deliveryIdOf(shown)
  return services.engine.withLock(ref, async lock => {
    const planner = await openSession(services.dsh, ref.sessionId)
    if (holdsDelivery(planner.entries(), deliveryId)) return
    const { text, digest, obstacle, model } = await previewAssessment(services, request)
    if (digest !== shown) throw new Refusal('preview-changed')
    refuseIf(obstacle)
    // The assessment is stored before it is sent, since a follow-up plan finds the run and the question by it.
    if (canStore(services, await findRun(services, ref, true)))
      await services.engine.dispatch(ref, { type: 'assessed', deliveryId, question }, lock)
    await onModel(planner, model, await planner.model(), async () => {
      // In plan mode the planner can change nothing, and its follow-up plan gets an ordinary review.
      await sendInMode(planner, { deliveryId, text, images: [] }, planner.canPlan())
      return true
    })
    if (!holdsDelivery(planner.entries(), deliveryId)) throw new Refusal('start-unconfirmed')
    await orRefuse('start-unconfirmed', () => planner.flush())
  })
}
