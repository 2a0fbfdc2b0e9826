/** One function for each endpoint about runs. */
import { type Failure, listedModel, type RunResults, type RunsPage } from '../contract.ts'
import { latestPlan } from '../plan/plans.ts'
import { runsAround } from '../runs/adoption/find.ts'
import { withPassesShown } from '../runs/files/passes.ts'
import { prepareCheckpoints } from '../runs/files/take-checkpoint.ts'
import type { Run } from '../runs/model/run.ts'
import { toShow } from '../runs/observation/refresh.ts'
import { previewAssessment, sendAssessment } from '../runs/steering/assessment.ts'
import { end, markDone, switchAutomatic } from '../runs/steering/controls.ts'
import { planVersionOf } from '../runs/steering/edit.ts'
import { previewStart, startSlot } from '../runs/steering/starts.ts'
import { viewOf } from '../runs/view/view.ts'
import type { Services } from '../services.ts'
import type { Handlers } from './dispatch.ts'
import { planStatus, runToShow } from './status.ts'

export function runHandlers(services: Services): Handlers<keyof RunResults> {
  return {
    'runs': ({ sessionId }) => runsPage(services, sessionId),
    'run.plan': ({ run, version }) => planVersionOf(services, run, version),
    'run.preview': request => {
      void prepareCheckpoints(services, request.slot.run.sessionId)
      return previewStart(services, request)
    },
    'run.start': request => startSlot(services, request),
    'run.automatic': ({ run, on }) => switchAutomatic(services, run, on).then(() => null),
    'run.markDone': ({ slot }) => markDone(services, slot).then(() => null),
    'run.end': ({ run }) => end(services, run).then(() => null),
    'run.reviewPreview': request => previewAssessment(services, request),
    'run.review': request =>
      sendAssessment(services, request, request.digest).then(() => ({ sessionId: request.run.sessionId })),
  }
}

function damageOf(
  { runs, unmigrated }: Pick<Services, 'runs' | 'unmigrated'>,
  { ref, forgotten }: Run,
): Failure | null {
  return runs.damageOf(ref) ?? (forgotten ? unmigrated : null)
}

async function runsPage(services: Services, sessionId: string): Promise<RunsPage> {
  const { dsh, watches } = services
  const cursor = watches.cursor(sessionId)
  const session = await dsh.open(sessionId)
  const plan = session && latestPlan(session.id, session.entries())
  const status = plan && (await planStatus(services, { session, plan }))
  const around: Run[] = []
  for await (const run of session ? runsAround(services, session, cursor) : []) around.push(run)
  const found = await Promise.all(
    around.map(async run => withPassesShown(services, await toShow(services, run, sessionId))),
  )
  const damages = found.map(run => damageOf(services, run))
  const runs = found.map((run, index) => {
    const newer = found[index - 1]
    return viewOf(run, newer?.deliveryId === run.deliveryId ? newer : undefined, damages[index] !== null)
  })

  // Only a model that the user chose through us was stored with its name.
  const withModels = runs.flatMap(({ phases, next }) => (next ? [...phases, next] : phases))
  const unnamed = withModels.filter(({ model, modelName }) => model && modelName === null)
  const used = runs.flatMap(({ usage }) => usage.attempts).flatMap(({ models }) => models)
  const catalog = unnamed.length + used.length > 0 && (await dsh.catalog())
  for (const tokens of used) tokens.name = catalog ? listedModel(catalog, tokens)?.name : undefined
  for (const row of unnamed)
    row.modelName = (catalog ? listedModel(catalog, row.model!)?.name : undefined) ?? row.model!.model
  const hasRun = found.some(run => run.deliveryId === plan?.deliveryId)
  return {
    plan: status && !hasRun ? { ...status, plan: plan.plan } : null,
    runs,
    own: (session && (await runToShow(services, session, cursor)))?.ref ?? null,
    storage: damages.find(Boolean) ?? services.runs.damage ?? services.unmigrated,
    cursor,
  }
}
