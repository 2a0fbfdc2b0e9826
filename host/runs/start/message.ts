/** Writes the first message of any attempt. A preview shows that message, and a hand-off sends it. */
import {
  type CheckResult,
  type ModelChoice,
  type OwnPhase,
  type RunFiles,
  type Slot,
  splitChecks,
} from '../../contract.ts'
import { type FirstMessage, firstMessage } from '../../prompts/first-message.ts'
import { digestOf } from '../../hash.ts'
import { join } from '../../prompts/quoting.ts'
import { backgroundOf } from '../../prompts/runs/background.ts'
import { BRIEF_WORDING } from '../../prompts/runs/brief-wording.ts'
import { closingOf, ownPhase, type Terms, wholeBrief } from '../../prompts/runs/brief.ts'
import { fixesPhase, quoteCommentedLines } from '../../prompts/runs/fixes.ts'
import { phaseName, quoteTold } from '../../prompts/runs/messages.ts'
import { describeTrials } from '../../prompts/runs/trials.ts'
import { describeUncommitted } from '../../prompts/runs/uncommitted.ts'
import { RUN_WORDING } from '../../prompts/runs/wording.ts'
import type { Told } from '../../plan/utterances.ts'
import { runtimeAt, WORDING } from '../../prompts/wording.ts'
import type { Setup } from '../../storage/setup.ts'
import { earlierWork } from '../executor/earlier-work.ts'
import {
  type Attempt,
  checkOf,
  fixesAt,
  type Handoff,
  isPhased,
  numberingIn,
  phaseCount,
  phaseNamesOf,
  type Run,
} from '../model/run.ts'
import { saidToExecutors } from '../model/said.ts'
import { locationOf } from '../model/workplace.ts'

/** An order is an attempt that has no session yet. */
export interface Order extends Pick<Attempt, 'position' | 'number' | 'directory' | 'note' | 'unticked' | 'request'> {
  model: ModelChoice
  handoff: Handoff
}

export interface Draft {
  run: Run
  order: Order
  parts: FirstMessage['parts']
  /** The digest covers all that a preview shows. */
  digest: string
}

interface Opening {
  parts: FirstMessage['parts']
  /** This is the time and place, if they have to follow the plan. */
  runtime?: string
}

/** Returns what the user said to these attempts' executors. */
export function toldIn(run: Run, attempts: Attempt[], unticked: string[] = []): (Told & { occasion: string })[] {
  const { language } = run.setup
  const words = RUN_WORDING[language]
  return saidToExecutors(run, attempts, unticked)
    .filter(({ ticked }) => ticked)
    .map(({ text, question, images, phase }) => ({
      text,
      question,
      images,
      occasion: isPhased(run) ? words.during(phase) : words.duringRun,
    }))
}

export function quoteCarried({ carried = [] }: Setup, language: Setup['language']): string | undefined {
  const words = RUN_WORDING[language]
  const quoted = carried.map(told => ({ ...told, occasion: words.occasions[told.from] }))
  const { before = [], after = [] } = Object.groupBy(quoted, ({ afterPlan }) => (afterPlan ? 'after' : 'before'))
  return join(quoteTold(words.followedUp, before, language), quoteTold(words.repeated, after, language)) || undefined
}

/**
 * The stored opening is for a whole plan, since Run again may divide it or not. A phase is told the time only after the
 * plan, so that all phases begin with the same bytes.
 */
function openingFor(setup: Setup, isPhase: boolean, location: Setup['location'], at: number): Opening {
  const { language, tokenLimit } = setup
  const opening = setup.opening.filter(({ kind }) => kind !== 'budget' || tokenLimit === undefined)
  const hasRuntime = opening.some(({ kind }) => kind === 'runtime')
  const runtime = hasRuntime ? WORDING[language].runtime(runtimeAt(at, location.directory)) : undefined
  if (!isPhase) return { parts: opening.map(part => (part.kind === 'runtime' ? { ...part, text: runtime! } : part)) }
  const rest = opening.filter(({ kind }) => kind !== 'intro' && kind !== 'runtime')
  return { parts: [{ kind: 'intro', text: BRIEF_WORDING[language].intro }, ...rest], runtime }
}

/** A failed trial is for the first phase whose check has that command. After that phase, the command has passed. */
function failedBefore({ setup: { failedTrials = [], checks = [] } }: Run, position: number): CheckResult[] {
  return failedTrials.filter(
    ({ command }) => checks.findIndex(check => splitChecks(check).includes(command)) === position,
  )
}

/** The executor of a whole plan has no phase. */
function phaseOf(run: Run, position: number, terms: Terms): Required<OwnPhase> | undefined {
  const { division } = run.setup
  const fixes = fixesAt(run, position)
  if (!fixes) return division && ownPhase(run.plan, division, position, terms)
  const place = { position, count: phaseCount(run), total: numberingIn(run).total, ...phaseNamesOf(run)[position]! }
  return fixesPhase(place, fixes.comments, terms)
}

/**
 * Drafts an attempt. `at` is the time that the executor is told, if any. A run with earlier attempts needs their
 * `changes`. `failedTrials` are of this very start, and replace those from before the run.
 */
export function draftOf(
  run: Run,
  { position, attempt: number }: Omit<Slot, 'run'>,
  { model, note, unticked, directory }: Pick<Order, 'model' | 'note' | 'unticked' | 'directory'>,
  at: number,
  changes: RunFiles['phases'] = [],
  failedTrials: CheckResult[] = number === 0 ? failedBefore(run, position) : [],
): Draft {
  const { division, language, planFile, images, preset, permission } = run.setup
  const location = locationOf(run, { directory })
  const safeguards = [run.setup.checks, run.setup.pauseAfter, run.setup.strongerModel]
  const fixes = fixesAt(run, position)
  const ranBefore = number > 0 || (run.ref.number > 0 && !fixes)
  const terms = { language, planFile, check: checkOf(run, position), ranBefore }
  const phase = phaseOf(run, position, terms)
  const brief = phase ? undefined : wholeBrief(run.plan, terms)
  const opening = openingFor(run.setup, phase !== undefined, location, at)
  const { parts, ...message } = firstMessage(opening.parts, {
    carried: quoteCarried(run.setup, language),
    plan: run.plan,
    phaseRuntime: opening.runtime,
    said: quoteTold(RUN_WORDING[language].said, toldIn(run, run.attempts, unticked), language),
    phase: phase?.brief,
    task: brief,
    alone: phase && run.automatic !== 'off' ? BRIEF_WORDING[language].alone : undefined,
    note,
    closing: phase && closingOf(phase, language),
    language,
  })
  const total = phase?.total ?? '1'
  const earlier = backgroundOf(earlierWork(run, position, changes), {
    language,
    total,
    phase: phase && phaseName(phase, total),
  })
  const trials = describeTrials(failedTrials, language)
  const commented = fixes && quoteCommentedLines(fixes.comments, language)
  const uncommitted = run.setup.uncommitted && describeUncommitted(run.setup.uncommitted, language)
  const background = join(commented, uncommitted, trials, earlier) || undefined
  // The start itself names the limit and the switch, and a file that the user saves meanwhile must not refuse it.
  const texts = [parts.filter(({ kind }) => kind !== 'budget' && kind !== 'alone'), commented, trials, earlier]
  return {
    run,
    order: {
      position,
      number,
      directory,
      model,
      note,
      unticked,
      handoff: { state: 'starting', ...message, phase, brief, background },
    },
    parts: background === undefined ? parts : [...parts, { kind: 'reports', text: background }],
    digest: digestOf([texts, images.map(({ id }) => id), location, preset, permission, division, safeguards]),
  }
}
