/** What each route would put in the executor's first request. */
import { setImmediate } from 'node:timers/promises'
import { STOCK } from '../compaction/settings.ts'
import { type Estimate, type EstimateBasis, type Feature, tokensInPlace, type Unavailable } from '../contract.ts'
import type { ContextSize } from '../dsh/port.ts'
import type { ComposingServices } from '../runs/start/compose.ts'
import { requireFeature } from '../session/requirements.ts'
import { instantTarget } from '../approval/compact.ts'
import { additionFor } from '../approval/in-place.ts'
import { previewFresh } from '../approval/preview.ts'
import type { Services } from '../services.ts'
import type { Subject } from '../session/subject.ts'
import { wordsForApproval } from '../session/summarized-words.ts'
import { sharedOutline } from '../plan/markdown/shared-outline.ts'
import { afterApproval, noteText } from '../prompts/first-message.ts'

/** The approval's own tool result, rounded up. */
const APPROVAL_TOKENS = 35
const CHARS_PER_TOKEN = 4
/** Not measured: docs/figures.md says what this rests on. */
const USUAL_SUMMARY = { share: 0.1, least: 500, most: 4000 }

export async function estimateOf(
  services: ComposingServices & Pick<Services, 'checkpoints' | 'compactor' | 'trials'>,
  subject: Subject,
  preset: string | undefined,
  unavailable: Unavailable[],
): Promise<Estimate> {
  const { dsh, compactor } = services
  const { session, plan } = subject
  requireFeature(dsh, 'estimates')
  const can = (feature: Feature): boolean => !unavailable.some(gap => gap.feature === feature)
  // Each of these reads the whole history or plan, so the host serves others in between.
  const instant = can('instant') ? await compactor.instant(session, instantTarget(plan)) : undefined
  await setImmediate()
  const size = await session.contextSize(plan)
  await setImmediate()
  const preview = can('fresh')
    ? await previewFresh(services, subject, { options: { preset }, note: '', language: 'en' })
    : undefined
  await setImmediate()
  const { phases, files } = sharedOutline(plan.plan)
  const addition = additionFor(services, subject, { note: '', language: 'en' })
  const tokensOf = (text = ''): number => (text === '' ? 0 : dsh.countTokens(text))
  const summarized = { entries: () => session.entries(), holds: () => false, summarizedThrough: () => plan.seq }
  const requoted = Math.max(0, tokensOf(wordsForApproval(summarized, plan, 'en')) - tokensOf(addition.said))

  const density = densityOf(size)
  const scaled = (tokens: number): number => Math.round(tokens * density)
  const withoutPrompt = size.tools + scaled(size.conversation + tokensOf(afterApproval(addition))) + APPROVAL_TOKENS
  const rewritten = withoutPrompt + size.nextPrompt
  const unchanged = withoutPrompt + size.prompts
  const basis: EstimateBasis = {
    inPlace: { rewritten, appended: unchanged + size.promptUpdate, unchanged },
    note: { frame: dsh.countTokens(noteText('.', 'en')!), perChar: density / CHARS_PER_TOKEN },
    lastRequest: size.lastRequest,
    thresholdPercent: thresholdPercentIn(services, subject),
  }
  const inPlace = size.lastRequest ? tokensInPlace(basis, size.lastRequest.model, size.appendsPrompt) : rewritten

  // After any compaction DSH rewrites the prompt, whatever the model.
  const history = scaled(size.beforePlan)
  const afterSummary = (length: number): number | null =>
    session.canSummarize()
      ? rewritten - history + Math.min(history, Math.min(length, size.summaryLimit) + size.standing) + scaled(requoted)
      : null
  const { share, least, most } = USUAL_SUMMARY
  const hidden = instant && scaled(instant.before - instant.after)
  return {
    inPlace,
    instant: hidden === undefined ? null : hidden === 0 ? inPlace : rewritten - hidden,
    instantFiles: instant?.files,
    summary: afterSummary(Infinity),
    summaryGuess: afterSummary(Math.min(Math.max(Math.round(history * share), least), most)),
    fresh: preview?.contextTokens == null ? null : preview.contextTokens - preview.tokens + scaled(preview.tokens),
    basis,
    plan: {
      tokens: scaled(dsh.countTokens(plan.plan)),
      phases: preview?.phases?.obstacle ? 0 : phases.length,
      files: files.length,
    },
  }
}

/** The Compaction Manager's settings cannot be read, so beside it DSH's own value is assumed. */
function thresholdPercentIn(
  { dsh, compactor }: Pick<Services, 'dsh' | 'compactor'>,
  { session }: Subject,
): number | null {
  if (!session.canSummarize()) return null
  if (dsh.managerLoaded()) return STOCK.thresholdPercent
  const { enabled, thresholdPercent } = compactor.settings()
  return enabled ? (thresholdPercent ?? STOCK.thresholdPercent) : null
}

/**
 * The provider's tokens for each of the meter's, which reads low for Chinese and for dense code.
 * The excess is put down to the conversation, since the prompt and the tools are English prose.
 */
function densityOf({ lastRequest, prompts, tools, conversation, sinceLastRequest }: ContextSize): number {
  const metered = conversation - sinceLastRequest
  return lastRequest && metered > 0 ? Math.max(1, (lastRequest.tokens - prompts - tools) / metered) : 1
}
