/** What each route would put in the executor's first request. */
import type { Estimate, Feature, Unavailable } from '../contract.ts'
import { requireFeature } from '../execution/checks.ts'
import { instantTarget } from '../execution/compact.ts'
import { additionFor } from '../execution/in-place.ts'
import { previewOf } from '../execution/preview.ts'
import type { Services } from '../execution/services.ts'
import type { Subject } from '../execution/standing.ts'
import { afterApproval } from '../plan/first-message.ts'

export async function estimateOf(
  services: Services,
  subject: Subject,
  preset: string | undefined,
  unavailable: Unavailable[],
): Promise<Estimate> {
  const { session, plan } = subject
  requireFeature(services.dsh, 'estimates')
  const can = (feature: Feature): boolean => !unavailable.some(gap => gap.feature === feature)
  const instant = can('instant') ? await services.compactor.instant(session, instantTarget(plan)) : undefined
  const [{ total: held, beforePlan, summaryLimit }, preview] = await Promise.all([
    session.contextSize(plan),
    can('fresh') ? previewOf(services, subject, { options: { preset }, note: '', language: 'en' }) : undefined,
  ])
  const added = afterApproval(additionFor(subject, { note: '', language: 'en' }))
  const total = held + (added === '' ? 0 : services.dsh.countTokens(added))
  return {
    inPlace: total,
    instant: instant ? total - instant.before + instant.after : null,
    summary: session.canSummarize() ? total - beforePlan + Math.min(beforePlan, summaryLimit) : null,
    fresh: preview?.contextTokens ?? null,
  }
}
