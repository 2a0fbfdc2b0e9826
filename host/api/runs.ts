/** One function for each endpoint about runs. */
import { listedModel, type RunResults, type RunsPage } from '../contract.ts'
import { findRun, type Found, runsAround } from '../execution/runs/find.ts'
import { previewReview, sendReview } from '../execution/runs/review.ts'
import { previewStart, startSlot, switchAutomatic } from '../execution/runs/start.ts'
import { endRun, inTurn, markDone } from '../execution/runs/steer.ts'
import { filesOf, viewOf } from '../execution/runs/view.ts'
import type { Services } from '../execution/services.ts'
import { latestPlan } from '../plan/plans.ts'
import type { Handlers } from './dispatch.ts'
import { planStatus } from './status.ts'

export function runHandlers(services: Services): Handlers<keyof RunResults> {
  return {
    'runs': ({ sessionId }) => runsPage(services, sessionId),
    'runs.watch': ({ cursor }) => services.live.watch(cursor),
    'run.plan': async ({ run }) => ({ plan: (await findRun(services, run)).plan.plan }),
    'run.files': async ({ run }) => filesOf(services, await findRun(services, run)),
    'run.preview': request => previewStart(services, request),
    'run.start': request => startSlot(services, request),
    'run.automatic': ({ run, on }) => switchAutomatic(services, run, on).then(() => null),
    'run.markDone': ({ slot }) => markDone(services, slot).then(() => null),
    'run.end': ({ run }) => inTurn(services, run, found => endRun(services, found)).then(() => null),
    'run.reviewPreview': ({ run, language }) => previewReview(services, run, language),
    'run.review': ({ run, language, digest }) =>
      sendReview(services, run, language, digest).then(() => ({ sessionId: run.sessionId })),
  }
}

async function runsPage(services: Services, sessionId: string): Promise<RunsPage> {
  const { dsh, live } = services
  const cursor = live.cursor(sessionId)
  const session = await dsh.open(sessionId)
  const plan = session && latestPlan(session.id, session.entries())
  const status = plan && (await planStatus(services, { session, plan }))
  const found: Found[] = []
  for await (const run of session ? runsAround(services, session, cursor) : []) found.push(run)
  const runs = await Promise.all(found.map(run => viewOf(services, run)))

  // Format 1 and the native Approve left no name.
  const unnamed = runs.flatMap(run => run.phases).filter(({ model, modelName }) => model && modelName === null)
  const catalog = unnamed.length > 0 && (await dsh.catalog())
  for (const phase of unnamed)
    phase.modelName = (catalog ? listedModel(catalog, phase.model!)?.name : undefined) ?? phase.model!.model
  const hasRun = found.some(run => run.plan.deliveryId === plan?.deliveryId)
  return {
    plan: status && !hasRun ? { ...status, plan: plan.plan } : null,
    runs,
    storage: services.runs.damage ?? services.receipts.damage,
    cursor,
  }
}
