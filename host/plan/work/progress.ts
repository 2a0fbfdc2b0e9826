/** Reads how far an executor has got from its part of a log. */
import type { Progress } from '../../contract.ts'
import type { Entry, Session, Turn } from '../../dsh/port.ts'
import { entriesAfter } from '../plans.ts'
import { isUsersSay } from './stall.ts'

type ExecutorSession = Pick<
  Session,
  'running' | 'asking' | 'delegating' | 'archived' | 'timeOf' | 'turns' | 'tracksChanges'
>
type StateInLog = Pick<Progress, 'state'> & Partial<Progress>

/**
 * Work is a session's log from where it began to carry a plan out. It is `open` unless the session has turned to
 * something else.
 */
export interface Work {
  entries: readonly Entry[]
  open: boolean
}

/**
 * A phase lasts until it is reported, whatever else its session does. Any other run ends where planning begins again.
 */
export function workIn(
  entries: readonly Entry[],
  inPlace: { seq: number; deliveryId: string } | undefined,
  phased: boolean,
): Work {
  const own = inPlace ? sinceApproval(entries, inPlace.seq, inPlace.deliveryId) : entries
  const end = phased
    ? -1
    : own.findIndex(entry => entry.type === 'plan' || (entry.type === 'plan-mode' && entry.active))
  return end < 0 ? { entries: own, open: true } : { entries: own.slice(0, end), open: false }
}

function sinceApproval(entries: readonly Entry[], planSeq: number, deliveryId: string): readonly Entry[] {
  const later = entriesAfter(entries, planSeq)
  // A plan that was dismissed and run later has the planner's further talk before its start.
  return later.slice(
    Math.max(
      0,
      later.findIndex(entry => entry.type === 'message' && entry.message.deliveryId === deliveryId),
    ),
  )
}

function turnsOf(session: ExecutorSession, { entries, open }: Work): Turn[] {
  const [from, to] = [entries[0]?.seq ?? Infinity, open ? Infinity : (entries.at(-1)?.seq ?? -1)]
  return session.turns().filter(({ startSeq, endSeq }) => endSeq >= from && startSeq <= to)
}

/**
 * This says how an executor shows that its work is finished: by a `report`, by the `first-turn` that gets it done, or,
 * where a check may send it back to work, by its `last-turn`.
 */
export type Ending = 'report' | 'first-turn' | 'last-turn'

/** Returns the end of the turn that finished a plan without phases. */
function finishOf(session: ExecutorSession, work: Work, ending: Ending): Entry | undefined {
  const from = work.entries[0]?.seq ?? Infinity
  const turns = turnsOf(session, work)
  const byEnd = new Map(turns.map(turn => [turn.endSeq, turn]))
  const firstDelegated = turns.find(({ delegated }) => delegated)?.endSeq ?? Infinity
  const lastHeardBack = turns.findLast(({ heardBack }) => heardBack)?.endSeq ?? -1
  const mayHearBack = work.open && (session.running() || session.delegating())
  const awaitsSubagents = ({ endSeq }: Turn): boolean =>
    endSeq >= firstDelegated && (endSeq < lastHeardBack || mayHearBack)
  // What a subagent changed between two turns is in neither.
  const didWork = ({ edits, heardBack, mayHaveChanged, actedSeq }: Turn): boolean =>
    heardBack || edits.some(({ seq }) => seq >= from) || (session.tracksChanges() ? mayHaveChanged : actedSeq >= from)

  const lastEnd = work.entries.findLast(({ type }) => type === 'turn-end' || type === 'step')
  const worked = (turn: Turn): boolean => (ending === 'last-turn' ? turns : [turn]).some(didWork)

  let goalComplete = false
  let todos: { status: string }[] = []
  for (const entry of work.entries) {
    if (entry.type === 'goal-complete') goalComplete = true
    if (entry.type === 'todos') todos = entry.todos
    if (entry.type !== 'turn-end') continue
    const turn = byEnd.get(entry.seq)
    const hasResult = turn && (todos.length > 0 ? todos.every(({ status }) => status === 'completed') : worked(turn))
    const finishes = goalComplete || (entry.reason === 'completed' && hasResult && !awaitsSubagents(turn))
    if (finishes && (ending === 'first-turn' || entry === lastEnd)) return entry
    // DSH clears the to-dos when the next turn starts.
    todos = []
  }
  return undefined
}

/** DSH logs a turn's end a moment before the session is idle, and a finished run must not offer less for that moment. */
function settledFinishOf(session: ExecutorSession, work: Work, ending: Ending): Entry | undefined {
  const finish = finishOf(session, work, ending)
  if (!finish || !work.open || !session.running()) return finish
  return entriesAfter(work.entries, finish.seq).some(({ type }) => type === 'step' || type === 'message')
    ? finish
    : undefined
}

/** Sums the time at work. A pause between turns counts only if the executor spent it waiting for a subagent. */
function timeAtWork(turns: Turn[], startedAt: number, waiting: boolean): Progress['worked'] {
  let ms = 0
  let lastEnd: number | null = null
  for (const { spans, heardBack, delegated } of turns) {
    for (const [index, { from, to }] of spans.entries()) {
      const waited: boolean = index === 0 && heardBack && !delegated && lastEnd !== null
      const start: number = Math.max(waited ? lastEnd! : from, startedAt)
      if (to === null) return { ms, since: start }
      ms += Math.max(0, to - start)
      lastEnd = to
    }
  }
  return { ms, since: waiting ? lastEnd : null }
}

function stateAtRest(
  session: ExecutorSession,
  entries: readonly Entry[],
  unfinished: 'no-report' | 'no-work',
): StateInLog {
  if (session.archived()) return { state: 'needs-you', reason: 'archived' }
  const last = entries.findLast(entry => entry.type === 'turn-end' || entry.type === 'step')
  // A log that DSH 0.1 wrote has no end for a turn that was stopped during a request.
  if (last?.type !== 'turn-end') return { state: 'needs-you', reason: 'stopped' }
  switch (last.reason) {
    case 'interrupted':
      return { state: 'failed', reason: 'interrupted' }
    case 'aborted':
    case 'blocked':
      return { state: 'needs-you', reason: 'stopped' }
    case 'error':
      return { state: 'failed', reason: 'error', failure: { code: 'executor-failed', detail: last.error } }
    case 'completed':
      return { state: 'needs-you', reason: unfinished }
    default:
      return { state: 'needs-you', reason: unfinished === 'no-work' ? 'stopped' : unfinished }
  }
}

/**
 * Tells whether the user stopped an idle session's last turn. A log that DSH 0.1 wrote has no end for a turn that was
 * stopped during a request.
 */
export function wasStoppedByUser(entries: readonly Entry[]): boolean {
  const last = entries.findLast(entry => entry.type === 'turn-end' || entry.type === 'step')
  return last?.type === 'turn-end' ? last.byUser === true : last !== undefined
}

/** `lastSeq` is where the work that `progress` describes ends. What a session does after that is no longer the run. */
export function progressOf(
  session: ExecutorSession,
  work: Work,
  ending: Ending,
): { progress: Progress; lastSeq: number } {
  const phased = ending === 'report'
  const finish = phased ? undefined : settledFinishOf(session, work, ending)
  const entries = finish ? work.entries.filter(({ seq }) => seq <= finish.seq) : work.entries
  const busy = work.open && !finish && (session.running() || session.delegating())

  const report = entries.findLast(entry => entry.type === 'report')
  const sinceReport = entriesAfter(entries, report?.seq ?? Infinity)
  // `done` stands until it is taken back. `blocked` is answered by whatever the user says next.
  const stands = report !== undefined && (report.status === 'done' || !sinceReport.some(isUsersSay))
  const end = finish ?? (stands ? sinceReport.find(entry => entry.type === 'turn-end') : undefined)
  const turns = turnsOf(session, work)
  const afterwards = turns.find(({ startSeq, heardBack }) => end && startSeq > end.seq && (finish || !heardBack))
  const worked = turns.filter(({ startSeq }) => startSeq < (afterwards?.startSeq ?? Infinity))
  const lastSeq = worked.at(-1)?.endSeq ?? Infinity

  const lastTurnStart = worked.at(-1)?.startSeq ?? -1
  const list = entries.findLast(entry => entry.type === 'todos' && entry.seq > lastTurnStart && entry.seq <= lastSeq)
  const todos = list?.type === 'todos' ? list.todos : []
  const done = todos.filter(({ status }) => status === 'completed').length
  const current = todos.find(({ status }) => status === 'in_progress')?.content ?? null

  function stateNow(): StateInLog {
    if (busy) return session.asking() ? { state: 'needs-you', reason: 'asking' } : { state: 'running' }
    if (finish) return { state: 'done' }
    if (stands) return { state: report.status }
    return stateAtRest(session, entries, phased || done < todos.length ? 'no-report' : 'no-work')
  }
  const startedAt = entries[0] ? session.timeOf(entries[0].seq) : null
  const lastEnd = entries.findLast(entry => entry.type === 'turn-end' && entry.seq <= lastSeq)
  const progress: Progress = {
    reason: null,
    failure: null,
    startedAt,
    endedAt: !busy && lastEnd?.type === 'turn-end' ? lastEnd.at : null,
    todos: todos.length === 0 ? null : { done, total: todos.length, current },
    report: report ? { status: report.status, notes: report.notes } : null,
    answer: stands ? null : (entries.findLast(entry => entry.type === 'answer')?.text ?? null),
    worked: timeAtWork(worked, startedAt ?? 0, busy && !afterwards && !session.running()),
    ...stateNow(),
  }
  if (!busy) progress.worked.since = null
  return { progress, lastSeq }
}

/**
 * Tells whether the next phase may start unasked: the executor reported `done`, and no turn since was stopped or
 * failed. The reporting turn itself may fail, since only its closing message was left. The token limit is no failure.
 */
export function endedWell(entries: readonly Entry[]): boolean {
  const report = entries.findLast(entry => entry.type === 'report')
  const since = entriesAfter(entries, report?.seq ?? Infinity)
  const [closing, ...later] = since.flatMap(entry =>
    entry.type === 'turn-end' ? (entry.halt === 'token-limit' ? 'completed' : entry.reason) : [],
  )
  return (
    report?.status === 'done' &&
    since.findLast(({ type }) => type === 'turn-end' || type === 'step')?.type === 'turn-end' &&
    ['completed', 'error', 'max-tokens'].includes(closing!) &&
    later.every(reason => reason === 'completed')
  )
}
