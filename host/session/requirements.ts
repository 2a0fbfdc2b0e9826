/** These requirements refuse a request early, before anything has been stopped. */
import { stat } from 'node:fs/promises'
import {
  countChars,
  type ErrorCode,
  type Feature,
  LIMITS,
  listedModel,
  type ModelChoice,
  sameChoice,
} from '../contract.ts'
import type { Dsh, PlanEntry, Session } from '../dsh/port.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'

export function requireFeature(dsh: Dsh, feature: Feature): void {
  const gap = dsh.unavailable().find(candidate => candidate.feature === feature)
  if (gap) throw new Refusal('unsupported-host', { detail: gap.missing })
}

export function requireFits(text: string, limit: number, code: ErrorCode): void {
  const actual = text.length > limit ? countChars(text) : 0
  if (actual > limit) throw new Refusal(code, { limit, actual })
}

export function requireNoteFits(note: string): void {
  requireFits(note, LIMITS.noteChars, 'note-too-long')
}

/** `trusted` is a model already in use, which a provider may serve without listing it. */
export async function requireModel(
  dsh: Dsh,
  choice: ModelChoice,
  trusted: ModelChoice,
): Promise<{ takesImages: boolean }> {
  const model = listedModel(await dsh.catalog(), choice)
  if (sameChoice(choice, trusted)) return model ?? { takesImages: true }
  if (!model || (choice.effort !== undefined && !model.efforts.some(({ id }) => id === choice.effort))) {
    throw new Refusal('model-unavailable', {
      detail: [choice.provider, choice.model, choice.effort].filter(Boolean).join(' / '),
    })
  }
  return model
}

export function requireUnarchived(session: Session): void {
  if (session.archived()) throw new Refusal('planner-archived')
}

/**
 * Refuses a session that cannot go on, or not on this model. `from` is the plan whose history a summary is about to
 * replace.
 */
export async function requireContinuable(
  dsh: Dsh,
  session: Session,
  model: ModelChoice,
  current: ModelChoice,
  from?: PlanEntry,
): Promise<void> {
  requireUnarchived(session)
  if (sameChoice(model, current)) return
  const { takesImages } = await requireModel(dsh, model, current)
  if (!takesImages && session.hasImages(from)) throw new Refusal('history-has-images')
}

export async function nameOfModel(dsh: Dsh, choice: ModelChoice): Promise<string> {
  return listedModel(await dsh.catalog(), choice)?.name ?? choice.model
}

export async function requirePreset(dsh: Dsh, id: string | null): Promise<void> {
  if (id === null) return
  const preset = (await dsh.presets()).find(candidate => candidate.id === id)
  if (!preset || preset.broken !== null) throw new Refusal('preset-unavailable', { detail: preset?.broken ?? id })
}

/** DSH would silently create a missing directory, and the executor would start in an empty one. */
export async function requireDirectory(directory: string): Promise<void> {
  const found = await orRefuse('directory-missing', () => stat(directory))
  if (!found.isDirectory()) throw new Refusal('directory-missing', { detail: directory })
}
