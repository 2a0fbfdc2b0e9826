/** Turns a session and the user's options into a fresh session's first message. Preview and hand-off both start here. */
import {
  countChars,
  type Failure,
  type FreshOptions,
  type Language,
  LIMITS,
  type OwnPhase,
  type Permission,
  type Preview,
  type PreviewRequest,
} from '../contract.ts'
import type { Dsh, Image, Location, Session } from '../dsh/port.ts'
import { outline } from '../plan/markdown/outline.ts'
import { completeMessage, type FirstMessage, firstMessage, openingOf } from '../plan/first-message.ts'
import { digestOf } from '../plan/hash.ts'
import { skillsBefore } from '../plan/plans.ts'
import { checkDivision, divide, type Division } from '../plan/runs/division.ts'
import { ownPhase } from '../plan/runs/messages.ts'
import { charsOf, tickedAtFirst, toUtterance, type Words } from '../plan/utterances.ts'
import { type Runtime, WORDING } from '../plan/wording.ts'
import { failureOf, Refusal } from '../contract/refusal.ts'
import { checkDirectory, checkLength, checkNote, checkPreset } from './checks.ts'
import type { Services } from './services.ts'
import { currentWords } from './standing.ts'
import type { Subject } from './subject.ts'

/** The one shipped preset that tells the model nothing about where it runs. */
const MINIMAL_PRESET = 'minimal'

export interface Composition {
  message: FirstMessage
  words: Words
  ticked: Set<string>
  /** Every image that could go along, and those that do. */
  images: Image[]
  attached: Image[]
  location: Location
  preset: string | null
  permission: Permission | null
  division: Division | undefined
  /** The first. */
  phase: OwnPhase | undefined
  /** Covers all that the preview shows. */
  digest: string
}

type Wishes = Omit<PreviewRequest, 'review' | 'revision'>

export function compose({ dsh, preferences }: Services, subject: Subject, wishes: Wishes, at: number): Composition {
  const { session, plan } = subject
  const { options, note, language } = wishes
  const settings = preferences.settings()
  const includeInstructions = options.includeInstructions ?? settings.includeInstructions
  const includeRuntime = options.includeRuntimeContext ?? settings.includeRuntimeContext

  const words = currentWords(subject)
  const ticked = new Set(options.earlier ?? (includeInstructions ? tickedAtFirst(words.earlier) : []))
  const earlier = words.earlier.filter(said => ticked.has(said.id))
  // The planner never read a queued message, so the plan cannot stand in for it.
  const instructions = words.planning.filter(said => includeInstructions || said.kind === 'queued')
  const images = [
    ...new Map([...earlier, ...instructions].flatMap(said => said.images).map(image => [image.id, image])).values(),
  ]
  const attached = options.includeImages === false ? [] : images

  const location = session.location()
  const preset = options.preset ?? session.preset()
  const permission = permissionFor(dsh, session, options)
  const division = wishes.phases && divide(plan.plan, wishes.phases)
  const phase = division && ownPhase(division, 0, language)
  const message = firstMessage({
    language,
    unlimitedBudget: options.unlimitedBudget ?? settings.unlimitedBudget,
    runtime: preset === MINIMAL_PRESET && includeRuntime ? runtimeAt(at, location) : undefined,
    earlier,
    instructions,
    images: attached,
    skills: options.includeSkills === false ? [] : skillsBefore(session.entries(), plan),
    plan: plan.plan,
    phase: phase?.brief,
    note,
  })
  const digest = digestOf([
    message.text,
    attached.map(image => image.id),
    location,
    preset,
    permission,
    ...(division ? [division] : []),
  ])
  return { message, words, ticked, images, attached, location, preset, permission, division, phase, digest }
}

/** The source's own comes first, and may match no preset. */
export function permissionsOf(dsh: Dsh, session: Session): Permission[] {
  const own = session.permission()
  return own ? [own, ...dsh.permissions().filter(({ id }) => id !== own.id)] : []
}

function permissionFor(dsh: Dsh, session: Session, { permission: id }: FreshOptions): Permission | null {
  if (id === undefined) return session.permission()
  const permission = permissionsOf(dsh, session).find(candidate => candidate.id === id)
  if (!permission) throw new Refusal('permission-unavailable', { detail: id })
  return permission
}

function runtimeAt(at: number, { directory }: Location): Runtime {
  // Swedish is the locale that writes dates as ISO 8601 does.
  const clock = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' })
  return { directory, platform: process.platform, time: clock.format(at), zone: clock.resolvedOptions().timeZone }
}

/** A later session is told the time at which it starts. */
export function withRuntime(
  opening: FirstMessage['parts'],
  at: number,
  location: Location,
  language: Language,
): FirstMessage['parts'] {
  return opening.map(part =>
    part.kind === 'runtime' ? { ...part, text: WORDING[language].runtime(runtimeAt(at, location)) } : part,
  )
}

function obstacleToPhases({ dsh, runs }: Services): Failure | null {
  const gap = dsh.unavailable().find(({ feature }) => feature === 'phases')
  return gap ? { code: 'unsupported-host', detail: gap.missing } : runs.damage
}

export function checkPhases(services: Services, division: Division | undefined): void {
  const obstacle = division && obstacleToPhases(services)
  if (obstacle) throw new Refusal(obstacle.code, obstacle)
  checkDivision(division)
}

function messageAt(
  { message, division }: Composition,
  plan: string,
  { position = 0, note, language }: Wishes,
): FirstMessage {
  if (!division || position === 0) return message
  if (position >= division.phases.length) throw new Refusal('bad-request', { detail: 'position: no such phase' })
  return completeMessage(openingOf(message), {
    plan,
    phase: ownPhase(division, position, language).brief,
    note,
    language,
  })
}

export async function checkComposition(
  dsh: Dsh,
  plan: string,
  { preset, location }: Pick<Composition, 'preset' | 'location'>,
): Promise<void> {
  checkLength(plan, LIMITS.planChars, 'plan-too-large')
  const directories = [...new Set([location.directory, location.project])]
  await Promise.all([checkPreset(dsh, preset), ...directories.map(checkDirectory)])
}

export async function previewOf(services: Services, subject: Subject, wishes: Wishes): Promise<Preview> {
  const { dsh } = services
  checkNote(wishes.note)
  const at = Date.now()
  const composition = compose(services, subject, wishes, at)
  const { words, preset, division } = composition
  const { plan } = subject.plan
  const message = messageAt(composition, plan, wishes)
  const obstacle = await checkComposition(dsh, plan, composition)
    .then(() => checkPhases(services, division))
    .then(() => null, failureOf)
  const tokens = dsh.countTokens(message.text)
  // An estimate that fails must not keep the plan from running.
  const starting = await subject.session.startingTokens(preset).catch((error: unknown) => {
    dsh.warn(`could not estimate a new session's context: ${String(error)}`)
    return null
  })
  return {
    parts: message.parts,
    chars: countChars(message.text),
    tokens,
    contextTokens: starting === null ? null : starting + tokens,
    instructions: {
      count: words.planning.length,
      chars: words.planning.reduce((sum, said) => sum + charsOf(said), 0),
      queued: words.planning.filter(said => said.kind === 'queued').length,
    },
    runtimeContextApplies: preset === MINIMAL_PRESET,
    earlier: words.earlier.map(said => Object.assign(toUtterance(said), { ticked: composition.ticked.has(said.id) })),
    images: composition.images.map(({ id, name }) => ({ id, name })),
    skills: skillsBefore(subject.session.entries(), subject.plan),
    directory: composition.location.directory,
    permission: composition.permission,
    phases: { found: outline(plan).phases, obstacle: obstacleToPhases(services) },
    obstacle,
    shown: { digest: composition.digest, at },
  }
}
