/** What the dialog shows before anything is chosen. */
import { join } from 'node:path'
import type { DialogData, Failure, Standing, Unavailable } from '../contract.ts'
import { planFileOf } from '../revision/kept-in.ts'
import { unfinishedOf } from '../runs/files/beside.ts'
import { permissionsOf } from '../runs/start/compose.ts'
import type { Services } from '../services.ts'
import { currentWords } from '../session/subject.ts'
import type { Subject } from '../session/subject.ts'
import { firstTurnError, sameTextRan } from '../plan/proof.ts'
import { toUtterance } from '../plan/utterances.ts'
import { phasesFor, proposalFor } from './offers.ts'
import { initialChoices } from './remembered.ts'
import { revisingOf } from './revision.ts'
import { planStatus } from './status.ts'

export async function dialogData(
  services: Services,
  subject: Subject,
  unavailable: Unavailable[],
): Promise<DialogData> {
  const { dsh, preferences } = services
  const { session, plan } = subject
  const [status, catalog, currentModel, presets, revising] = await Promise.all([
    planStatus(services, subject),
    dsh.catalog(),
    session.model(),
    dsh.presets(),
    revisingOf(services, subject),
  ])
  const settings = preferences.settings()
  const permissions = permissionsOf(dsh, session)
  const own = { model: currentModel, preset: session.preset(), compactionMode: settings.compactionMode }
  return {
    ...status,
    plan: plan.plan,
    revising,
    phases: phasesFor(services, subject),
    proposal: proposalFor(services, subject),
    ranBefore: ranBefore(services, subject),
    runFailure: await runFailure(services, subject, status.standing),
    storage: services.unmigrated,
    saidSince: currentWords(subject)
      .planning.filter(said => said.seq > plan.seq)
      .map(toUtterance),
    catalog,
    currentModel,
    presets,
    ...initialChoices(own, preferences.remembered(session.location().project), { catalog, presets, permissions }),
    permissions,
    historyHasImages: session.hasImages(),
    settings,
    unavailable: session.canSummarize() ? unavailable : [...unavailable, { feature: 'summary', missing: 'compaction' }],
  }
}

function ranBefore(services: Services, subject: Subject): DialogData['ranBefore'] {
  const { session, plan } = subject
  const file = planFileOf(services, subject)
  const others = services.runs.list().filter(({ ref }) => ref.sessionId !== session.id || ref.planSeq !== plan.seq)
  const [unfinished] = file === undefined ? [] : unfinishedOf(others, join(session.location().directory, file))
  if (unfinished) return { sessionId: unfinished.sessionId, isUnfinished: true }
  const ran = sameTextRan(session.entries(), plan)
  return ran ? { sessionId: ran.sessionId } : null
}

async function runFailure(
  { dsh }: Pick<Services, 'dsh'>,
  { session, plan }: Subject,
  standing: Standing,
): Promise<Failure | null> {
  if (standing.state !== 'executed') return null
  const { sessionId } = standing
  const executor = await dsh.open(sessionId)
  const detail =
    executor && !executor.running()
      ? firstTurnError(executor.entries(), sessionId === session.id ? plan.seq : -1)
      : undefined
  return detail === undefined ? null : { code: 'executor-failed', detail, sessionId }
}
