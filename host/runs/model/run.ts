/** Every state of a run, and every move between them. Pure: `driver.ts` does what this decides. */
import {
  type CheckResult,
  type Failure,
  type Hold,
  isPastLimit,
  LIMITS,
  type ModelChoice,
  type OwnPhase,
  type Progress,
  type ReviewRef,
  type Route,
  type Run as ShownRun,
  type RunRef,
  type RunUsage,
  sameChoice,
  type Slot,
  sumUsage,
  type Usage,
} from '../../contract.ts'
import type { LoggedChanges, TurnSummary } from '../../plan/work/logged-changes.ts'
import type { Stall } from '../../plan/work/stall.ts'
import type { Told } from '../../plan/utterances.ts'
import { type OwnUsage, usageOf } from './usage.ts'
import {
  checked,
  type Checking,
  cutOff,
  failuresIn,
  type Gated,
  hasTriesLeft,
  holdsReport,
  isChecking,
  isExhausted,
  isInDoubt,
} from './check-record.ts'
import { moveVersion, type Versioned, type VersionEvent, versionOf } from './versions.ts'
import type { AttemptCheckpoints, Undoing } from './spans.ts'

export interface Run extends Versioned {
  ref: RunRef
  review: ReviewRef
  /** The plan's. Each attempt's first message is marked with an id made from it. */
  deliveryId: string
  title: string
  route: Route
  /** In the order in which they were ordered. Only the last can have yet to arrive. */
  attempts: Attempt[]
  automatic: ShownRun['automatic']
  /** Every phase was done, with no executor at work. */
  finished: boolean
  /** When the user ended it, in ms. */
  endedAt?: number
  /** The messages that asked the planner about it, each with the user's own question. */
  assessments: { deliveryId: string; question: string }[]
  /** Those that can be undone in turn, oldest first: all since the last attempt arrived. */
  undos?: Undoing[]
  /** Its files are being written. */
  undoing?: Undoing
  /** It had phases, and only its first session is known. Such a run is never stored. */
  forgotten?: boolean
  /** Why the run's own last step failed. Never stored, since storing may be what failed. */
  trouble?: { failure: Failure; since: number; retryAt: number | null }
}

export interface Attempt {
  position: number
  /** Which go at that phase, from 0. */
  number: number
  /** Which version of the plan it got. Absent: the first, which is 0. */
  version?: number
  sessionId: string
  /** As chosen. Absent after DSH's own Approve. */
  model?: ModelChoice
  modelName?: string
  note: string
  /** The ids of what the user said earlier in the run and left out of this attempt's message. */
  unticked?: string[]
  /** The digest by which a repeat of a plan's first request is known. */
  request?: string
  /** Present until the message has arrived and both sessions have their cards. */
  handoff?: Handoff
  /** Its session has a paused goal of ours, to be closed when it is no longer wanted. */
  hasGoal?: boolean
  /** The user's word that it is done. */
  marked?: boolean
  /** The run may go past it, however it ended: it has done so, or the user switched continuing on since. */
  passed?: boolean
  check?: Checking
  /** What DSH said that its turns changed. Only a migrated attempt, which has no checkpoints, has any. */
  summaries: TurnSummary[]
  seen?: Observation
  /** Absent if its work began unwatched. */
  checkpoints?: AttemptCheckpoints
  /** Its changes were taken back. Only what the user said there, and its tokens, still count. */
  undone?: boolean
  /** On the first attempt that an undo took back: the files which that undo left alone. */
  leftAlone?: string[]
  /** Its phase is waiting again, since an earlier one has run again or it was edited. Its changes are still there. */
  superseded?: boolean
  /** The tokens of the subagents that its session started. */
  subagents?: Usage
}

export interface Handoff {
  /**
   * `stalled` only once the message is known to be absent from the session, and `delivered` once it is on disk there.
   */
  state: 'starting' | 'stalled' | 'uncertain' | 'delivered'
  text: string
  planAt: [start: number, end: number]
  wordsAt?: [start: number, end: number][]
  phase?: OwnPhase
  /** Without phases, what `text` says of the task beside the plan. */
  brief?: string
  /** What follows `text` under our own source. */
  background?: string
  failure?: Failure
  /**
   * A plan's first hand-off takes it from the planner: the digest of the user's words then, and the queued ones among
   * them.
   */
  claim?: { words: string; queued: { id: string; text: string }[] }
}

/** An attempt's session, as last read. */
export interface Observation {
  progress: Progress
  /** Its log may have grown since. */
  running: boolean
  /** It reported `done`, and no turn since was stopped or failed. */
  endedWell: boolean
  /** The user stopped its last turn. */
  stopped?: boolean
  /** It owes a report, and a word from us may get it going. */
  stall?: Stall
  /** The session has turned to another plan, so nothing more there belongs to this run. */
  closed: boolean
  /** The model that it worked on last, if that is not the one chosen. */
  model?: ModelChoice
  told: Told[]
  /** Absent if its log has not been read for tokens, as when the session is lost. */
  usage?: OwnUsage
  /** Worked out only between turns. */
  changes?: LoggedChanges
}

export type RunEvent =
  /** A hand-off begins. It takes the place of one that stalled. */
  | { type: 'ordered'; attempt: Attempt }
  /** DSH gave the session another id than the one asked for. */
  | { type: 'retargeted'; sessionId: string }
  | { type: 'undelivered'; state: 'stalled' | 'uncertain'; failure: Failure }
  | { type: 'delivered' }
  | { type: 'linked'; sessionId: string; hasGoal?: boolean }
  | { type: 'goal-closed'; sessionId: string }
  /** `round` is where the user last had a say there, which gives its check new tries. */
  | { type: 'observed'; sessionId: string; seen: Observation; round?: number }
  /** The session is deleted, or its log does not load. */
  | { type: 'lost'; sessionId: string; failure: Failure }
  | { type: 'marked'; sessionId: string }
  /** A check has begun or ended. */
  | { type: 'checked'; sessionId: string; result: CheckResult; gated?: Gated }
  /** The user gave a phase another check, or '' for none. */
  | { type: 'check-set'; position: number; command: string }
  | { type: 'switched'; on: boolean }
  | { type: 'assessed'; deliveryId: string; question: string }
  /** A subagent of that session has used these tokens. */
  | { type: 'delegated'; sessionId: string; usage: Usage }
  | { type: 'limited'; tokens: number | undefined }
  | { type: 'checkpointed'; sessionId: string; checkpoints: AttemptCheckpoints }
  /** The user has deleted all checkpoints. */
  | { type: 'cleared' }
  /** An undo begins, and then has either written its files or put them back. */
  | { type: 'undoing'; undoing: Undoing }
  /** `left` are the files that turned out to have changed only as they were to be written. */
  | { type: 'undone'; left?: string[] }
  | { type: 'undo-dropped' }
  | { type: 'ended'; at: number }
  | { type: 'restarted' }
  | { type: 'hindered'; failure: Failure; at: number }
  | { type: 'unhindered' }
  | VersionEvent

export type Step =
  /** Look whether a message that may have arrived has. It sends nothing. */
  | { kind: 'inspect' }
  | { kind: 'link'; attempt: Attempt }
  /** Finish the undo that a crash cut off. */
  | { kind: 'undo' }
  | { kind: 'close-goal'; attempt: Attempt }
  /** With a `model`, it is one more attempt at a phase whose check keeps failing. */
  | { kind: 'start'; slot: Slot; model?: ModelChoice }
  /** Send an executor on in its own session. */
  | { kind: 'nudge'; attempt: Attempt; stall: Stall }
  /** An executor or a hand-off is at work, or the current phase says what it needs, or the run goes on by clicks. */
  | { kind: 'wait'; on: 'work' | 'phase' | 'click' }
  | { kind: 'hold'; hold: Hold }
  | { kind: 'rest' }

export const NO_PROGRESS: Omit<Progress, 'state'> = {
  reason: null,
  failure: null,
  startedAt: null,
  endedAt: null,
  worked: { ms: 0, since: null },
  todos: null,
  report: null,
  answer: null,
}

const RETRY_MS = { least: 1000, most: 60_000 }

// What a run is

export const hasArrived = ({ handoff }: Attempt): boolean => !handoff || handoff.state === 'delivered'
export const isSetAside = ({ undone, superseded }: Attempt): boolean => Boolean(undone || superseded)
/** It is undone, and that undo can no longer be undone. */
export const isGoneForGood = ({ undos = [] }: Run, attempt: Attempt): boolean =>
  attempt.undone === true && !undos.some(({ sessionIds }) => sessionIds.includes(attempt.sessionId))
export const isStarted = (run: Run): boolean => run.attempts.some(hasArrived)
export const isOver = (run: Run): boolean => run.finished || run.endedAt !== undefined
export const checkOf = ({ setup }: Run, position: number): string | undefined => setup.checks?.[position] || undefined
/** Whether its executors report through `finish_phase`. A check needs a report to gate. */
export const takesReports = (run: Run): boolean =>
  run.setup.division !== undefined || checkOf(run, 0) !== undefined || run.forgotten === true
export const usageOfRun = ({ attempts, setup }: Run): RunUsage => usageOf(attempts.filter(hasArrived), setup.tokenLimit)
/** Every step that a run takes unasked needs this. */
const mayActAlone = (run: Run): boolean => !isOver(run) && !isPastLimit(usageOfRun(run))
export const phaseCount = ({ setup }: Run): number => setup.division?.phases.length ?? 1

/** The attempt whose message has yet to arrive. */
export function pendingOf({ attempts }: Run): (Attempt & { handoff: Handoff }) | undefined {
  const last = attempts.at(-1)
  return last?.handoff && !hasArrived(last) ? { ...last, handoff: last.handoff } : undefined
}

/** For each phase that has started and is not waiting again, its latest attempt. */
export function currentAttempts({ attempts }: Run): Attempt[] {
  const current: Attempt[] = []
  for (const attempt of attempts.filter(hasArrived)) if (!isSetAside(attempt)) current[attempt.position] = attempt
  return current
}

/** One that has yet to be seen has only just arrived. */
export function isBusy({ seen, check }: Attempt): boolean {
  return !seen || seen.progress.state === 'running' || seen.progress.reason === 'asking' || isChecking(check)
}

/** A report of `done` stands through whatever its session does next, until another takes it back or fails its check. */
export function isDone({ marked, seen, check }: Attempt): boolean {
  if (marked || check?.upheld) return true
  return !holdsReport(check) && (seen?.progress.state === 'done' || seen?.progress.report?.status === 'done')
}

/** Such an attempt's model is for its own phase only. */
export function isStronger({ setup: { strongerModel } }: Run, { number, model }: Attempt): boolean {
  return number > 0 && strongerModel !== undefined && model !== undefined && sameChoice(model, strongerModel)
}

/** Whether what is stored of an attempt will do until its session next stirs, which spares waking it. */
export function isSettled(run: Run, attempt: Attempt): boolean {
  if (isBusy(attempt) || attempt.seen!.running) return false
  return isDone(attempt) || run.endedAt !== undefined || currentAttempts(run)[attempt.position] !== attempt
}

/**
 * The phase that the run is at: the one being handed off, else the first that is not done, else the last or the next.
 */
export function positionOf(run: Run): number {
  const current = currentAttempts(run)
  const unfinished = pendingOf(run) ?? current.find(attempt => !isDone(attempt))
  if (unfinished) return unfinished.position
  const last = current.at(-1)
  const staysAtLast = last && (isBusy(last) || isOver(run) || current.length === phaseCount(run))
  return staysAtLast ? last.position : current.length
}

const anyBusy = ({ attempts }: Run): Attempt | undefined => attempts.filter(hasArrived).find(isBusy)

export function nextSlot({ ref, attempts }: Run, position: number): Slot {
  const last = attempts.findLast(attempt => hasArrived(attempt) && attempt.position === position)
  return { run: ref, position, attempt: last ? last.number + 1 : 0 }
}

/** The next phase, if all before it are done. Undone, a run without reports can only be run again. */
function dueOf(run: Run): Slot | null {
  const current = currentAttempts(run)
  const isDue = current.every(isDone) && current.length < phaseCount(run) && takesReports(run)
  return isDue ? nextSlot(run, current.length) : null
}

export const isBetweenPhases = (run: Run): boolean => !isOver(run) && !pendingOf(run) && dueOf(run) !== null

/** How many phases can no longer be edited. A hand-off that stalled counts, since its session may exist. */
export const startedCount = (run: Run): number =>
  Math.max(currentAttempts(run).length, (pendingOf(run)?.position ?? -1) + 1)

export const slotOf = ({ ref }: Run, { position, number }: Attempt): Slot => ({ run: ref, position, attempt: number })

// What happens to it

/** Returns the same object if the event tells nothing new. */
export function apply(run: Run, event: RunEvent): Run {
  const moved = move(run, event)
  if (moved === run) return run
  const current = currentAttempts(moved)
  const allDone = current.length === phaseCount(moved) && current.every(isDone) && !pendingOf(moved)
  // Later talk with an executor does not undo the finish. Only a report or a new attempt does.
  return { ...moved, finished: allDone && moved.endedAt === undefined && (run.finished || !anyBusy(moved)) }
}

function move(run: Run, event: RunEvent): Run {
  const arrived = run.attempts.filter(hasArrived)
  const pending = pendingOf(run)
  const withHandoff = (change: Partial<Handoff>, { sessionId } = pending!): Run => ({
    ...run,
    attempts: [...arrived, { ...pending!, sessionId, handoff: { ...pending!.handoff, ...change } }],
  })

  switch (event.type) {
    case 'ordered':
      return { ...run, attempts: [...arrived.map(pass), { ...event.attempt, version: versionOf(run) || undefined }] }
    case 'retargeted':
      return pending ? withHandoff({}, { ...pending, sessionId: event.sessionId }) : run
    case 'undelivered':
      return pending ? withHandoff({ state: event.state, failure: event.failure }) : run
    case 'delivered': {
      if (!pending) return run
      const attempt = withHandoff({ state: 'delivered', failure: undefined }).attempts.at(-1)!
      return { ...run, attempts: makeWay(run, pending.position).attempts.with(-1, attempt), undos: undefined }
    }
    case 'linked':
      return withAttempt(run, event.sessionId, ({ handoff: _done, ...attempt }) =>
        event.hasGoal ? { ...attempt, hasGoal: true } : attempt,
      )
    case 'goal-closed':
      return withAttempt(run, event.sessionId, ({ hasGoal: _closed, ...attempt }) => attempt)
    case 'observed':
      return withAttempt(run, event.sessionId, attempt => observed(run, inRound(attempt, event.round), event.seen))
    case 'lost':
      return withAttempt(run, event.sessionId, attempt => lost(attempt, event.failure))
    case 'marked':
      return withAttempt({ ...run, attempts: arrived }, event.sessionId, attempt => ({ ...attempt, marked: true }))
    case 'checked':
      return withAttempt(run, event.sessionId, attempt => withCheck(attempt, event.result, event.gated))
    case 'check-set': {
      const before = Array.from({ length: phaseCount(run) }, (_, position) => checkOf(run, position) ?? '')
      return { ...run, setup: { ...run.setup, checks: before.with(event.position, event.command) } }
    }
    case 'switched':
      return event.on ? { ...run, automatic: 'on', attempts: run.attempts.map(pass) } : { ...run, automatic: 'off' }
    case 'assessed': {
      const { deliveryId, question } = event
      const others = run.assessments.filter(other => other.deliveryId !== deliveryId)
      return { ...run, assessments: [...others, { deliveryId, question }] }
    }
    case 'delegated':
      return withAttempt(run, event.sessionId, attempt => delegated(run, attempt, event.usage))
    case 'limited':
      return { ...run, setup: { ...run.setup, tokenLimit: event.tokens } }
    case 'checkpointed':
      return withAttempt(run, event.sessionId, attempt => ({ ...attempt, checkpoints: event.checkpoints }))
    case 'cleared':
      return { ...run, attempts: run.attempts.map(cleared), undos: undefined }
    case 'undoing':
      return { ...run, attempts: arrived, automatic: 'off', undoing: event.undoing }
    case 'undone':
      return run.undoing ? undone(run, run.undoing, event.left) : run
    case 'undo-dropped':
      return { ...run, undoing: undefined }
    case 'ended':
      return { ...run, attempts: arrived, automatic: 'off', endedAt: event.at }
    case 'restarted': {
      const after = pending?.handoff.state === 'starting' ? withHandoff({ state: 'uncertain' }) : run
      const attempts = after.attempts.map(one => (one.check ? { ...one, check: cutOff(one.check) } : one))
      return { ...after, attempts, automatic: run.automatic === 'off' ? 'off' : 'paused' }
    }
    case 'hindered': {
      const { failure, at } = event
      const since = run.trouble?.since ?? at
      const delay = Math.min(Math.max(at - since, RETRY_MS.least), RETRY_MS.most)
      return {
        ...run,
        trouble: { failure, since, retryAt: at - since < LIMITS.retryMinutes * 60_000 ? at + delay : null },
      }
    }
    case 'edited':
      // An undo that is undone brings their files back, but they have not done what is asked now.
      return moveVersion(supersededFrom(run, event.altered ?? Infinity), event)
    case 'file-read':
    case 'file-declined':
    case 'editing':
      return moveVersion(run, event)
    case 'unhindered':
      return run.trouble ? { ...run, trouble: undefined } : run
  }
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

function withAttempt(run: Run, sessionId: string, change: (attempt: Attempt) => Attempt): Run {
  const index = run.attempts.findLastIndex(attempt => attempt.sessionId === sessionId)
  if (index < 0) return run
  const changed = change(run.attempts[index]!)
  return isSame(changed, run.attempts[index]) ? run : { ...run, attempts: run.attempts.with(index, changed) }
}

const pass = (attempt: Attempt): Attempt =>
  isDone(attempt) && !isBusy(attempt) ? { ...attempt, passed: true } : attempt

/** When a phase that is done runs again, those after it are waiting again. */
export function makeWay(run: Run, position: number): Run {
  const replaced = currentAttempts(run)[position]
  return replaced && isDone(replaced) ? supersededFrom(run, position + 1) : run
}

function supersededFrom(run: Run, position: number): Run {
  const attempts = run.attempts.map(other => (other.position >= position ? { ...other, superseded: true } : other))
  return { ...run, attempts }
}

function undone({ attempts, undos = [], ...run }: Run, { left = [], ...undoing }: Undoing, late: string[] = []): Run {
  const { sessionIds, reinstates } = undoing
  const leftAlone = reinstates ? [] : [...left, ...late]
  const marked = (attempt: Attempt): Attempt => ({
    ...attempt,
    undone: !reinstates,
    leftAlone: attempt.sessionId === sessionIds[0] && leftAlone.length > 0 ? leftAlone : undefined,
  })
  return {
    ...run,
    attempts: attempts.map(one => (sessionIds.includes(one.sessionId) ? marked(one) : one)),
    undos: reinstates ? undos.slice(0, -1) : [...undos, undoing],
    undoing: undefined,
  }
}

function cleared(attempt: Attempt): Attempt {
  const hasAny = attempt.checkpoints?.open || attempt.checkpoints?.spans.length
  return hasAny ? { ...attempt, checkpoints: { spans: [], gap: { reason: 'cleared' } } } : attempt
}

function observed(run: Run, attempt: Attempt, seen: Observation): Attempt {
  if (!hasArrived(attempt)) return attempt
  const before = attempt.seen
  const changes = seen.changes ?? before?.changes
  // With no report to take back, finished is final.
  if (before && run.finished && !takesReports(run)) {
    return { ...attempt, seen: { ...seen, progress: before.progress, model: before.model, changes } }
  }
  const takenBack =
    before && seen.progress.report?.status === 'blocked' && !isSame(seen.progress.report, before.progress.report)
  const check = attempt.check && { ...attempt.check, held: undefined, upheld: undefined }
  return { ...attempt, ...(takenBack && { marked: false, passed: false, check }), seen: { ...seen, changes } }
}

function inRound(attempt: Attempt, round: number | undefined): Attempt {
  const { check } = attempt
  return check && round !== undefined
    ? { ...attempt, check: { ...check, failures: failuresIn(check, round) } }
    : attempt
}

/** A check that the user runs on finished work, and that passes, lets the run go past it. */
function withCheck(attempt: Attempt, result: CheckResult, gated: Gated | undefined): Attempt {
  const after = { ...attempt, check: checked(attempt.check, result, gated) }
  return { ...after, passed: !gated && result.outcome === 'passed' && isDone(after) }
}

/** What a session does once it has left the run behind is not the run's. */
function delegated(run: Run, attempt: Attempt, usage: Usage): Attempt {
  if (attempt.handoff?.state === 'stalled' || attempt.seen?.closed || (run.finished && !takesReports(run)))
    return attempt
  return { ...attempt, subagents: sumUsage(attempt.subagents ? [attempt.subagents, usage] : [usage]) }
}

/** All that was read there stays. */
function lost(attempt: Attempt, failure: Failure): Attempt {
  if (!hasArrived(attempt)) return attempt
  const seen = attempt.seen ?? { progress: NO_PROGRESS, running: true, endedWell: false, closed: false, told: [] }
  const standing = isDone({ ...attempt, marked: false, check: undefined })
    ? ({ state: 'done', reason: null } as const)
    : ({ state: 'failed', reason: 'error', failure } as const)
  const worked = { ...seen.progress.worked, since: null }
  // A log that did not load may load next time, with more in it.
  const running = failure.code !== 'session-not-found' && seen.running
  return {
    ...attempt,
    seen: { ...seen, running, stall: undefined, progress: { ...seen.progress, ...standing, worked } },
  }
}

// What can happen next

function canBeSentOn(attempt: Attempt): boolean {
  const { closed, progress } = attempt.seen!
  const isLost = progress.failure !== null && progress.failure.code !== 'executor-failed'
  return !isDone(attempt) && !closed && !isLost && progress.reason !== 'archived'
}

/** What the user can do. `later` is the plan's next run, which takes over unless its start has stalled. */
export function actionsOf(run: Run, later?: Run): ShownRun['can'] {
  const pending = pendingOf(run)
  const current = currentAttempts(run)
  const attempt = current.find(other => !isDone(other)) ?? current.at(-1)
  const open = !isOver(run)
  const isLatest = !later || (!isStarted(later) && pendingOf(later)?.handoff.state === 'stalled')
  // A message that may have arrived must be looked for before anything else starts.
  const steerable = isLatest && !run.undoing && (!pending || pending.handoff.state === 'stalled')
  const free = steerable && !anyBusy(run)
  const canRedo = free && run.endedAt === undefined && takesReports(run)
  // Beside a stalled hand-off, whose own redo is Retry, the phase before it is on offer only if it needs one.
  const needsRedo = attempt && (!pending || (pending.position !== attempt.position && !isDone(attempt)))
  return {
    next: free && open && !pending && !run.changedFile ? dueOf(run) : null,
    retry: pending && pending.handoff.state !== 'starting' ? slotOf(run, pending) : null,
    phaseAgain: canRedo && needsRedo ? { ...slotOf(run, attempt), attempt: attempt.number + 1 } : null,
    markDone: steerable && open && attempt && !isDone(attempt) && !isBusy(attempt) ? slotOf(run, attempt) : null,
    continue: free && open && !pending && attempt && canBeSentOn(attempt) ? attempt.position : null,
    check: attempt !== undefined && !run.undoing && !anyBusy(run) && pending?.handoff.state !== 'starting',
    runAgain:
      free && (isStarted(run) || !open)
        ? { run: { ...run.ref, number: run.ref.number + 1 }, position: 0, attempt: 0 }
        : null,
    automatic: open && run.setup.division !== undefined,
    edit: open && isLatest && run.setup.division !== undefined,
    end: open,
    review: attempt !== undefined && !anyBusy(run),
  }
}

/** The idle attempts whose goal, if resumed, would start work that is over, or is another attempt's by now. */
export function withSpentGoals(run: Run): Attempt[] {
  const idle = run.attempts.filter(({ hasGoal, seen }) => hasGoal && !seen?.running)
  return idle.filter(attempt => isOver(run) || !currentAttempts(run).includes(attempt))
}

/** What the run does by itself. It is asked after every event. */
export function nextStep(run: Run): Step {
  if (run.undoing) return { kind: 'undo' }
  const pending = pendingOf(run)
  if (pending?.handoff.state === 'uncertain') return { kind: 'inspect' }
  const unlinked = run.attempts.find(({ handoff }) => handoff?.state === 'delivered')
  if (unlinked) return { kind: 'link', attempt: unlinked }
  const [withGoal] = withSpentGoals(run)
  if (withGoal) return { kind: 'close-goal', attempt: withGoal }
  return stepBetweenPhases(run)
}

export function stepBetweenPhases(run: Run): Step {
  if (isOver(run)) return { kind: 'rest' }
  const pending = pendingOf(run)
  if (pending) return { kind: 'wait', on: pending.handoff.state === 'starting' ? 'work' : 'phase' }
  const current = currentAttempts(run)
  const at = current[positionOf(run)]
  if (at && isBusy(at)) return { kind: 'wait', on: 'work' }
  if (at && !isDone(at)) return rescueOf(run, at) ?? { kind: 'wait', on: 'phase' }
  if (current.some(({ check, seen }) => isChecking(check) && !seen?.running)) return { kind: 'wait', on: 'work' }

  const chatting = anyBusy(run)
  if (chatting) return { kind: 'hold', hold: { reason: 'chat', position: chatting.position } }
  const slot = dueOf(run)
  if (slot && run.changedFile) return { kind: 'hold', hold: { reason: 'file', position: slot.position } }
  if (!slot || run.automatic !== 'on') return { kind: 'wait', on: 'click' }
  const doubtful = current.find(({ passed, seen, check }) => !passed && (!seen?.endedWell || isInDoubt(check)))
  if (doubtful) return { kind: 'hold', hold: { reason: doubtOf(doubtful), position: doubtful.position } }
  const before = slot.position - 1
  if (run.setup.pauseAfter?.includes(before)) return { kind: 'hold', hold: { reason: 'pause', position: before } }
  if (run.editors?.length) return { kind: 'hold', hold: { reason: 'editing', position: slot.position } }
  return mayActAlone(run) ? { kind: 'start', slot } : { kind: 'wait', on: 'click' }
}

function doubtOf({ marked, check }: Attempt): Hold['reason'] {
  if (marked) return 'marked'
  return isInDoubt(check) ? 'check' : 'cut-short'
}

/** What may get an unfinished phase going without the user. */
function rescueOf(run: Run, attempt: Attempt): Step | undefined {
  const { position, check } = attempt
  const { stall, progress } = attempt.seen!
  const { phaseAgain, continue: waiting } = actionsOf(run)
  if (!mayActAlone(run) || waiting !== position) return undefined
  if (isExhausted(check)) {
    // Naming the model was the user's consent, so this does not need an automatic run.
    const model = run.setup.strongerModel
    const wasTried = run.attempts.some(
      other => other.position === position && !isSetAside(other) && isStronger(run, other),
    )
    const gaveUp = progress.reason === 'no-report' || progress.reason === 'error'
    return model && phaseAgain && gaveUp && !wasTried ? { kind: 'start', slot: phaseAgain, model } : undefined
  }
  if (!stall || run.automatic !== 'on') return undefined
  const awaitsUser = stall.nudge === 'report' && holdsReport(check) && !hasTriesLeft(check)
  return awaitsUser ? undefined : { kind: 'nudge', attempt, stall }
}
