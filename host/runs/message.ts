/** The first message of any attempt. A preview shows what this returns, and a hand-off sends it. */
import { countChars, type Failure, type ModelChoice, type Preview, type Slot } from '../contract.ts'
import { failureOf } from '../contract/refusal.ts'
import type { Dsh, Session } from '../dsh/port.ts'
import { type FirstMessage, firstMessage } from '../plan/first-message.ts'
import { digestOf } from '../plan/hash.ts'
import { join } from '../plan/quoting.ts'
import { numberingOf } from '../plan/runs/division.ts'
import { earlierNotes, ownPhase, quoteTold } from '../plan/runs/messages.ts'
import { RUN_WORDING } from '../plan/runs/wording.ts'
import type { Told } from '../plan/utterances.ts'
import { runtimeAt, WORDING } from '../plan/wording.ts'
import type { Setup } from '../storage/setup.ts'
import type { Attempt, Handoff, Run } from './run.ts'
import { saidIn } from './said.ts'
import { phasesOf } from './view.ts'

/** An attempt that has no session yet. */
export interface Order extends Pick<Attempt, 'position' | 'number' | 'note' | 'unticked' | 'request'> {
  model: ModelChoice
  handoff: Handoff
}

export interface Draft {
  run: Run
  order: Order
  parts: FirstMessage['parts']
  /** Covers all that a preview shows. */
  digest: string
}

/** What the user said to these attempts' executors. */
export function toldIn(run: Run, attempts: Attempt[], unticked: string[] = []): (Told & { occasion: string })[] {
  const { division, language } = run.setup
  const words = RUN_WORDING[language]
  return saidIn(run, attempts, unticked)
    .filter(({ ticked }) => ticked)
    .map(({ text, question, images, phase }) => ({
      text,
      question,
      images,
      occasion: division ? words.during(phase) : words.duringRun,
    }))
}

export function quoteCarried({ carried = [] }: Setup, language: Setup['language']): string | undefined {
  const words = RUN_WORDING[language]
  const quoted = carried.map(told => ({ ...told, occasion: words.occasions[told.from] }))
  const { before = [], after = [] } = Object.groupBy(quoted, ({ afterPlan }) => (afterPlan ? 'after' : 'before'))
  return join(quoteTold(words.followedUp, before, language), quoteTold(words.repeated, after, language)) || undefined
}

/** `at` is the time that the executor is told, if it is told one. */
export function draftOf(
  run: Run,
  { position, attempt: number }: Omit<Slot, 'run'>,
  { model, note, unticked }: Pick<Order, 'model' | 'note' | 'unticked'>,
  at: number,
): Draft {
  const { opening, division, language, location, images, preset, permission } = run.setup
  const safeguards = [run.setup.checks, run.setup.pauseAfter, run.setup.strongerModel]
  const words = RUN_WORDING[language]
  const phase = division && ownPhase(division, position, language)
  const runtime = (): string => WORDING[language].runtime(runtimeAt(at, location.directory))
  const { parts, text, planAt } = firstMessage(
    opening.map(part => (part.kind === 'runtime' ? { ...part, text: runtime() } : part)),
    {
      carried: quoteCarried(run.setup, language),
      plan: run.plan,
      reports: earlierNotes(phasesOf(run), numberingOf(division).total, position, language),
      said: quoteTold(words.said, toldIn(run, run.attempts, unticked), language),
      phase: join(phase?.brief, run.ref.number > 0 || number > 0 ? words.ranBefore : undefined) || undefined,
      note,
      language,
    },
  )
  return {
    run,
    order: { position, number, model, note, unticked, handoff: { state: 'starting', text, planAt, phase } },
    parts,
    digest: digestOf([text, images.map(({ id }) => id), location, preset, permission, division, safeguards]),
  }
}

export type MessagePreview = Pick<
  Preview,
  'parts' | 'chars' | 'tokens' | 'contextTokens' | 'directory' | 'permission' | 'obstacle' | 'shown'
>

/** `check` rejects with whatever would keep the message from being sent. */
export async function previewOf(
  dsh: Dsh,
  planner: Session,
  { run, order, parts, digest }: Draft,
  at: number,
  check: () => Promise<unknown>,
): Promise<MessagePreview> {
  const { location, permission, preset } = run.setup
  const { text } = order.handoff
  const tokens = dsh.countTokens(text)
  const obstacle: Failure | null = await check().then(() => null, failureOf)
  // An estimate that fails must not keep the plan from running.
  const starting = await planner.startingTokens(preset).catch((error: unknown) => {
    dsh.warn(`could not estimate a new session's context: ${String(error)}`)
    return null
  })
  return {
    parts,
    chars: countChars(text),
    tokens,
    contextTokens: starting === null ? null : starting + tokens,
    directory: location.directory,
    permission,
    obstacle,
    shown: { digest, at },
  }
}
