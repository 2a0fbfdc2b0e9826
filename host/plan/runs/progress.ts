/** Reads how far an executor has got from its part of a log. */
import type { Progress } from '../../contract.ts'
import type { Entry, SessionWork } from '../../dsh/port.ts'
import { endOfWork } from '../kept.ts'
import { entriesAfter, type Plan } from '../plans.ts'

type Live = Pick<SessionWork, 'asking' | 'timeOf'> & { running(): boolean }

/** A session's log from where it began to carry a plan out. It is `open` unless the session has turned to something else. */
export interface Work {
  entries: readonly Entry[]
  open: boolean
}

/** A phase lasts until it is reported, whatever else its session does. Any other run ends where planning begins again. */
export function workIn(entries: readonly Entry[], inPlace: Plan | undefined, phased: boolean): Work {
  const own = inPlace ? sinceApproval(entries, inPlace) : entries
  const end = phased
    ? -1
    : own.findIndex(entry => entry.type === 'plan' || (entry.type === 'plan-mode' && entry.active))
  return end < 0 ? { entries: own, open: true } : { entries: own.slice(0, end), open: false }
}

function sinceApproval(entries: readonly Entry[], { seq, deliveryId }: Plan): readonly Entry[] {
  const later = entriesAfter(entries, seq)
  // A plan that was dismissed and run later has the planner's further talk before its start.
  return later.slice(
    Math.max(
      0,
      later.findIndex(entry => entry.type === 'message' && entry.message.deliveryId === deliveryId),
    ),
  )
}

export function progressOf(session: Live, work: Work, phased: boolean): Progress {
  // What a session does once its work is over is no longer the run.
  const over = phased ? undefined : endOfWork(work.entries)
  const end = over && work.entries.find(entry => entry.type === 'turn-end' && entry.seq >= over.seq)
  const entries = end ? work.entries.filter(entry => entry.seq <= end.seq) : work.entries
  const running = work.open && !end && session.running()

  const report = entries.findLast(entry => entry.type === 'report')
  // `done` stands until it is taken back. `blocked` is answered by whatever the user says next.
  const stands =
    report !== undefined &&
    (report.status === 'done' || !entriesAfter(entries, report.seq).some(entry => entry.type === 'message'))
  const turnEnd = entries.findLast(entry => entry.type === 'turn-end')
  const list = entries.findLast(entry => entry.type === 'todos')?.todos ?? []
  const done = list.filter(({ status }) => status === 'completed').length

  function standing(): Pick<Progress, 'state'> & Partial<Progress> {
    if (running) return session.asking() ? { state: 'needs-you', reason: 'asking' } : { state: 'running' }
    if (stands) return { state: report.status }
    // rc.8 logs no end for a turn that was stopped during a request.
    if (!turnEnd || entriesAfter(entries, turnEnd.seq).some(entry => entry.type === 'step'))
      return { state: 'needs-you', reason: 'stopped' }
    switch (turnEnd.reason) {
      case 'interrupted':
        return { state: 'failed', reason: 'interrupted' }
      case 'aborted':
        return { state: 'needs-you', reason: 'stopped' }
      case 'error':
        return { state: 'failed', reason: 'error', failure: { code: 'executor-failed', detail: turnEnd.error } }
      default:
        return !phased && turnEnd.reason === 'completed' && (end || done === list.length)
          ? { state: 'done' }
          : { state: 'needs-you', reason: 'no-report' }
    }
  }
  return {
    reason: null,
    failure: null,
    startedAt: entries[0] ? session.timeOf(entries[0].seq) : null,
    endedAt: running
      ? null
      : ((stands ? entriesAfter(entries, report.seq).find(entry => entry.type === 'turn-end') : turnEnd)?.at ?? null),
    todos:
      list.length === 0
        ? null
        : { done, total: list.length, current: list.find(({ status }) => status === 'in_progress')?.content ?? null },
    report: report ? { status: report.status, notes: report.notes } : null,
    answer: stands ? null : (entries.findLast(entry => entry.type === 'answer')?.text ?? null),
    ...standing(),
  }
}

/** Whether the next phase may start unasked: `done`, and no turn since was stopped or failed. */
export function endedWell(entries: readonly Entry[]): boolean {
  const report = entries.findLast(entry => entry.type === 'report')
  const since = entriesAfter(entries, report?.seq ?? Infinity).filter(
    entry => entry.type === 'turn-end' || entry.type === 'step',
  )
  return (
    report?.status === 'done' &&
    since.at(-1)?.type === 'turn-end' &&
    since.every(entry => entry.type === 'step' || entry.reason === 'completed')
  )
}
