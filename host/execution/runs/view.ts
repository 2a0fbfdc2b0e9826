/** Where a run stands, and what can be done with it. It wakes no phase that is settled. */
import type { FileLists, Phase, Progress, Run, Slot } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { type Changes, changesOf, fileLists } from '../../plan/runs/changes.ts'
import { phaseTitle } from '../../plan/runs/division.ts'
import type { ToldIn } from '../../plan/runs/messages.ts'
import { progressOf, type Work, workIn } from '../../plan/runs/progress.ts'
import { saidTo } from '../../plan/utterances.ts'
import { slotOf, type Unfinished } from '../../storage/receipts.ts'
import { type Executor, runKey } from '../../storage/runs.ts'
import type { Services } from '../services.ts'
import type { Found } from './find.ts'

const NOTHING = { reason: null, failure: null, startedAt: null, endedAt: null, todos: null, report: null, answer: null }

export const isPhased = ({ record, card }: Found): boolean =>
  record.setup?.division !== undefined || card?.phases !== undefined

export function workOf(found: Found, executor: Session): Work {
  return workIn(executor.entries(), executor.id === found.session.id ? found.plan : undefined, isPhased(found))
}

/** The executor's session, unless what is stored of it will do. */
async function wake({ dsh, live }: Services, { record }: Found, executor: Executor): Promise<Session | undefined> {
  const settled =
    executor !== record.executors.at(-1) || record.ended || executor.marked || executor.seen?.progress.state === 'done'
  return executor.seen && settled && !live.stirred.has(executor.sessionId) ? undefined : dsh.open(executor.sessionId)
}

async function phaseOf(services: Services, found: Found, title: string, executors: Executor[] = []): Promise<Phase> {
  const executor = executors.at(-1)
  const earlier = executors.slice(0, -1).map(({ sessionId }) => sessionId)
  if (!executor)
    return {
      ...NOTHING,
      state: 'waiting',
      title,
      sessionId: null,
      earlier,
      model: null,
      modelName: null,
      note: '',
      marked: false,
    }

  const { sessionId, seen, marked = false } = executor
  const chosen = executor.model ? executor : (found.card ?? executor)
  let { model } = chosen
  let progress: Progress
  try {
    const session = await wake(services, found, executor)
    const work = session && workOf(found, session)
    progress = work
      ? progressOf(session, work, isPhased(found))
      : (seen?.progress ?? failed({ code: 'session-not-found' }))
    model ??= session?.modelAt(work?.entries.find(entry => entry.type === 'turn-end')?.seq ?? Infinity)
  } catch (error) {
    // One log that does not load must not hide the run, nor keep its phase from being run again.
    progress = failed(failureOf(error))
  }
  const byUser = marked && !isBusy(progress) && { state: 'done' as const, reason: null, failure: null }
  return {
    ...progress,
    ...byUser,
    title,
    sessionId,
    earlier,
    model: model ?? null,
    modelName: chosen.modelName ?? null,
    note: chosen.note,
    marked,
  }
}

const failed = (failure: Progress['failure']): Progress => ({ ...NOTHING, state: 'failed', reason: 'error', failure })

export const isBusy = ({ state, reason }: Pick<Phase, 'state' | 'reason'>): boolean =>
  state === 'running' || reason === 'asking'

/** The hand-off of this run that is under way, stalled or uncertain. The first of all is the review's affair. */
export function pendingIn({ receipts }: Services, { ref }: Found): Unfinished | undefined {
  return receipts.unfinished().find(receipt => receipt.place && runKey(slotOf(receipt).run) === runKey(ref))
}

export async function viewOf(services: Services, found: Found): Promise<Run> {
  const { live, runs } = services
  const { ref, plan, card, record } = found
  const division = record.setup?.division
  const byPosition = Map.groupBy(record.executors, ({ position }) => position)
  const titles = division?.phases.map(phaseTitle) ?? [plan.title]
  const phases = await Promise.all(
    titles.map((title, position) => phaseOf(services, found, title, byPosition.get(position))),
  )

  const last = record.executors.at(-1)
  const current = last && phases[last.position]!
  const busy = phases.some(isBusy)
  const advanced = current === undefined || current.state === 'done'
  const nextPosition = (last?.position ?? -1) + 1
  const complete = advanced && nextPosition === phases.length
  const slot = (position: number, attempt: number): Slot => ({ run: ref, position, attempt })

  const pending = record.ended ? undefined : pendingIn(services, found)
  const starting = pending !== undefined && live.starting.has(runKey(ref))
  const position =
    pending?.place?.position ?? (advanced && !complete && !record.ended ? nextPosition : (last?.position ?? 0))
  if (pending && !record.executors.some(({ sessionId }) => sessionId === pending.targetId)) {
    const failure = { ...(pending.failure ?? { code: 'interrupted' as const }), retryable: true }
    phases[position] = {
      ...phases[position]!,
      ...(starting ? { ...NOTHING, state: 'running' } : { state: 'failed', reason: 'error', failure }),
    }
  }

  const forgotten = isPhased(found) && !division
  // A message that may have arrived must be looked for before anything else starts.
  const free = !busy && (pending === undefined || pending.state === 'stalled') && !runs.damage
  const steerable = free && !record.ended && found.latest
  const retry = pending && !starting ? slotOf(pending) : null
  const unlessRetry = (offered: Slot): Slot | null =>
    offered.position === retry?.position && offered.attempt === retry.attempt ? null : offered
  const open = !record.ended && !complete && !forgotten
  return {
    ref,
    review: plan.review,
    title: plan.title,
    route: card?.route ?? (last?.sessionId === ref.sessionId ? 'in-place' : 'fresh'),
    state: record.ended || forgotten ? 'ended' : phases[position]!.state,
    position,
    count: phases.length,
    phased: division !== undefined,
    phases,
    skipped: division?.skipped.map(heading => phaseTitle([heading])) ?? [],
    automatic: !open || !record.automatic ? 'off' : live.automatic.has(runKey(ref)) ? 'on' : 'paused',
    failure: open && advanced && !pending ? (live.failures.get(runKey(ref)) ?? null) : null,
    forgotten,
    can: {
      next: steerable && advanced && !complete ? unlessRetry(slot(nextPosition, 0)) : null,
      retry,
      phaseAgain: steerable && division && last ? unlessRetry(slot(last.position, last.attempt + 1)) : null,
      markDone: steerable && last && !advanced && !forgotten ? slot(last.position, last.attempt) : null,
      runAgain:
        free && found.latest && (last || record.ended)
          ? { run: { ...ref, number: ref.number + 1 }, position: 0, attempt: 0 }
          : null,
      automatic: open && division !== undefined && nextPosition < phases.length,
      end: (open || pending !== undefined) && !runs.damage,
      review: last !== undefined && !busy,
    },
  }
}

/** What the user said to the run's executors. In place, that is the planner's own conversation. */
export async function toldIn(services: Services, found: Found): Promise<ToldIn[]> {
  const all = await Promise.all(
    found.record.executors
      .filter(({ sessionId }) => sessionId !== found.session.id)
      .map(async executor => {
        // A log that does not load must not keep its phase from being run again.
        const session = await wake(services, found, executor).catch(
          (error: unknown) => void services.dsh.warn(String(error)),
        )
        const told = session ? saidTo(workOf(found, session).entries, session.queued()) : (executor.seen?.told ?? [])
        return told.map(words => ({ ...words, position: executor.position }))
      }),
  )
  return all.flat()
}

export async function filesOf(services: Services, found: Found): Promise<FileLists> {
  const { session: planner, plan, record } = found
  const all = await Promise.all(
    record.executors.map(async (executor): Promise<Changes> => {
      const session = await wake(services, found, executor)
      if (session) return changesOf(session, workOf(found, session), executor.summaries)
      return (
        executor.seen?.changes ?? {
          files: executor.summaries.flatMap(({ files }) => files),
          unlisted: 0,
          fileToolsOnly: true,
        }
      )
    }),
  )
  return fileLists(plan.plan, all, (record.setup?.location ?? planner.location()).project)
}
