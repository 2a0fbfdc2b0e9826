/** Makes a run of a plan, the user's words and their options, or of the run before. */
import type { FreshOptions, Language, ModelChoice, Permission, RunRef, Safeguards } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Dsh, Image, Session } from '../../dsh/port.ts'
import { divide } from '../../plan/phases/division.ts'
import { safeguardsOf } from '../../plan/phases/safeguards.ts'
import { entriesAfter, type Plan, skillsBefore } from '../../plan/plans.ts'
import { tickedAtFirst, type Words } from '../../plan/utterances.ts'
import { openingOf } from '../../prompts/first-message.ts'
import { runtimeAt } from '../../prompts/wording.ts'
import { planFileOf } from '../../revision/kept-in.ts'
import { currentWords, type Subject } from '../../session/subject.ts'
import type { Preferences } from '../../storage/preferences.ts'
import type { Revisions } from '../../storage/revisions.ts'
import type { Setup } from '../../storage/setup.ts'
import type { RunServices } from '../engine/services.ts'
import { isStarted } from '../model/attempts.ts'
import { refAfter, type Run } from '../model/run.ts'
import { saidToExecutors } from '../model/said.ts'

/** This is the one shipped preset that tells the model nothing about where it runs. */
export const MINIMAL_PRESET = 'minimal'

const UNSTARTED = {
  route: 'fresh',
  attempts: [],
  automatic: 'off',
  finished: false,
  assessments: [],
} satisfies Partial<Run>

type Carried = NonNullable<Setup['carried']>

export interface ComposingServices extends Pick<RunServices, 'dsh' | 'runs'> {
  preferences: Preferences
  revisions: Revisions
}

export interface FirstWishes extends Safeguards {
  options: FreshOptions
  model: ModelChoice
  note: string
  language: Language
  phases?: number[][]
  starts?: number[]
}

export interface Composition {
  run: Run
  words: Words
  /** These are the user's words about the run that this plan follows up, whether or not they go along. */
  followedUp: Carried
  ticked: Set<string>
  /** This is every image that could go along. */
  images: Image[]
}

export const firstRunOf = ({ review, seq }: Plan): RunRef => ({ sessionId: review.sessionId, planSeq: seq, number: 0 })

/** Returns the plan's first run, with no attempt yet. */
export function compose(services: ComposingServices, subject: Subject, wishes: FirstWishes): Composition {
  const { options, model, note, language, phases } = wishes
  const { dsh, preferences } = services
  const { session, plan } = subject
  const settings = preferences.settings()
  const includeInstructions = options.includeInstructions ?? settings.includeInstructions
  const includeRuntime = options.includeRuntimeContext ?? settings.includeRuntimeContext

  const words = currentWords(subject)
  const ticked = new Set(options.earlier ?? (includeInstructions ? tickedAtFirst(words.earlier) : []))
  const earlier = words.earlier.filter(said => ticked.has(said.id))
  // The planner never read a queued message, so the plan cannot stand in for it.
  const instructions = words.planning.filter(said => includeInstructions || said.kind === 'queued')
  const quoted = [...earlier, ...instructions]
  const images = [...new Map(quoted.flatMap(said => said.images).map(image => [image.id, image])).values()]
  const attached = options.includeImages === false ? [] : images
  const followedUp = wordsFollowedUp(services, subject)
  const carried = includeInstructions ? followedUp : []
  const quotedTexts = new Set(quoted.map(({ text }) => text))

  const location = session.location()
  const preset = options.preset ?? session.preset()
  const setup: Setup = {
    opening: openingOf({
      language,
      unlimitedBudget: options.unlimitedBudget ?? settings.unlimitedBudget,
      runtime: preset === MINIMAL_PRESET && includeRuntime ? runtimeAt(0, location.directory) : undefined,
      earlier,
      instructions,
      images: attached,
      skills: options.includeSkills === false ? [] : skillsBefore(session.entries(), plan),
    }),
    carried: carried.filter(({ text, question }) => question !== undefined || !quotedTexts.has(text)),
    division: phases && divide(plan.plan, phases, wishes.starts),
    ...safeguardsOf(wishes, phases?.length ?? 1),
    planFile: planFileOf(services, subject),
    images: attached,
    note,
    language,
    location,
    preset,
    model,
    permission: permissionFor(dsh, session, options),
    pausedGoal: settings.pausedGoal && !dsh.unavailable().some(gap => gap.feature === 'goal'),
  }
  const { review, deliveryId, title, revised } = plan
  const run = { ...UNSTARTED, ref: firstRunOf(plan), review, deliveryId, title, plan: plan.plan, revised, setup }
  return { run, words, followedUp, ticked, images }
}

/**
 * Collects the notes that were written for a run's later attempts, and what the user told its executors and has not
 * unticked.
 */
function saidDuring(run: Run, unticked?: string[]): Carried {
  const { attempts, setup } = run
  return attempts.flatMap((attempt, index): Carried => {
    const { note } = attempt
    const isNew = note.trim() !== '' && note !== (attempts[index - 1] ?? setup).note
    const told = saidToExecutors(run, [attempt], unticked)
      .filter(({ ticked }) => ticked)
      .map(({ text, question, images }) => ({ text, question, images, from: 'executor' as const }))
    return isNew ? [{ from: 'note', text: note, images: 0 }, ...told] : told
  })
}

/** Makes the plan's next run, with all that this run was given and told. */
export function nextRunOf(run: Run, unticked?: string[]): Run {
  const setup = {
    ...run.setup,
    carried: [...(run.setup.carried ?? []), ...saidDuring(run, unticked).map(words => ({ ...words, afterPlan: true }))],
  }
  const { ref, review, deliveryId, title, plan, revised } = run
  return { ...UNSTARTED, ref: refAfter(ref), review, deliveryId, title, plan, revised, setup }
}

/** A plan follows a run up if the planner was asked about that run, and no other plan has run since. */
function wordsFollowedUp({ runs }: ComposingServices, { session, plan }: Subject): Carried {
  const own = runs
    .list()
    .filter(run => run.ref.sessionId === session.id && run.ref.planSeq < plan.seq && isStarted(run))
  if (plan.origin.kind === 'file' || !own.some(({ assessments }) => assessments.length > 0)) return []
  const since = entriesAfter(session.entries(), Math.max(...own.map(({ ref }) => ref.planSeq)))
  const sent = new Set(
    since.flatMap(entry => (entry.type === 'message' && entry.seq < plan.seq ? [entry.message.deliveryId] : [])),
  )
  return own.flatMap(run => {
    const questions = run.assessments.filter(({ deliveryId }) => sent.has(deliveryId)).map(({ question }) => question)
    if (questions.length === 0) return []
    const wordsFrom = (from: 'note' | 'assessment', texts: string[]): Carried =>
      [...new Set(texts)].filter(text => text.trim() !== '').map(text => ({ from, text, images: 0 }))
    const all = [
      ...(run.setup.carried ?? []),
      ...wordsFrom('note', [run.setup.note]),
      ...saidDuring(run),
      ...wordsFrom('assessment', questions),
    ]
    return all.map(words => ({ ...words, afterPlan: false }))
  })
}

/** The planner's own permission comes first, and may match no preset. */
export function permissionsOf(dsh: Dsh, session: Session): Permission[] {
  const own = session.permission()
  return own ? [own, ...dsh.permissions().filter(({ id }) => id !== own.id)] : []
}

export function permissionFor(dsh: Dsh, session: Session, { permission: id }: FreshOptions): Permission | null {
  if (id === undefined) return session.permission()
  const permission = permissionsOf(dsh, session).find(candidate => candidate.id === id)
  if (!permission) throw new Refusal('permission-unavailable', { detail: id })
  return permission
}
