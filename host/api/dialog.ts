/** What the dialog shows before anything is chosen. */
import type { Catalog, Choices, DialogData, Estimate, Feature, Preset, Unavailable } from '../contract.ts'
import { requireFeature } from '../execution/checks.ts'
import { permissionsOf, previewOf } from '../execution/preview.ts'
import type { Services } from '../execution/services.ts'
import { currentWords, type Subject } from '../execution/standing.ts'
import { previousDraft } from '../plan/review.ts'
import { toUtterance } from '../plan/utterances.ts'
import { planStatus } from './status.ts'

export async function dialogData(services: Services, subject: Subject, unavailable: Unavailable[]): Promise<DialogData> {
  const { dsh, preferences } = services
  const { session, plan } = subject
  const [status, catalog, currentModel, presets] = await Promise.all([
    planStatus(services, subject), dsh.catalog(), session.model(), dsh.presets(),
  ])
  const settings = preferences.settings()
  const own: Choices = { model: currentModel, preset: session.preset(), compactionMode: settings.compactionMode }
  return {
    ...status,
    plan: plan.plan,
    previousPlan: previousDraft(session.entries(), plan),
    saidSince: currentWords(subject).planning.filter(said => said.seq > plan.seq).map(toUtterance),
    catalog,
    currentModel,
    presets,
    ...initialChoices(own, preferences.remembered(session.location().project), catalog, presets),
    permissions: permissionsOf(dsh, session),
    historyHasImages: session.hasImages(),
    settings,
    unavailable: session.canSummarize() ? unavailable : [...unavailable, { feature: 'summary', missing: 'compaction' }],
  }
}

export function initialChoices(
  own: Choices,
  choices: Choices | undefined,
  { providers }: Catalog,
  presets: Preset[],
): Pick<DialogData, 'initial' | 'remembered'> {
  if (!choices) return { initial: own, remembered: null }
  const initial = { ...choices }
  const gone: ('model' | 'effort' | 'preset')[] = []
  const { provider, model, effort } = choices.model
  const listed = providers.find(({ id }) => id === provider)?.models.find(({ id }) => id === model)
  if (!listed) {
    gone.push('model')
    initial.model = own.model
  } else if (effort !== undefined && !listed.efforts.some(({ id }) => id === effort)) {
    gone.push('effort')
    initial.model = { provider, model }
  }
  if (!presets.some(({ id, broken }) => id === choices.preset && broken === null)) {
    if (choices.preset !== null) gone.push('preset')
    initial.preset = own.preset
  }
  return { initial, remembered: { choices, gone } }
}

export async function estimateOf(
  services: Services,
  subject: Subject,
  preset: string | undefined,
  unavailable: Unavailable[],
): Promise<Estimate> {
  const { session, plan } = subject
  requireFeature(services.dsh, 'estimates')
  const can = (feature: Feature): boolean => !unavailable.some(gap => gap.feature === feature)
  const instant = can('instant') ? services.compactor.planInstant(session.history(), plan.rootCallId) : undefined
  const [{ total, beforePlan, summaryLimit }, preview] = await Promise.all([
    session.contextSize(plan),
    can('fresh') ? previewOf(services, subject, { options: { preset }, note: '', language: 'en' }) : undefined,
  ])
  return {
    inPlace: total,
    instant: instant ? total - instant.before + instant.after : null,
    summary: session.canSummarize() ? total - beforePlan + Math.min(beforePlan, summaryLimit) : null,
    fresh: preview?.contextTokens ?? null,
  }
}
