/** Runs the saved steps: at plan approval, and in DSH's automatic compaction. */
import { isDeepStrictEqual } from 'node:util'
import type { CompactionSettings, InstantFiles, StepSettings } from '../contract.ts'
import type { AutomaticHooks, History, Session } from '../dsh/port.ts'
import { sharedOutline } from '../plan/markdown/shared-outline.ts'
import { isCall } from './content.ts'
import { trim } from './methods/trim.ts'
import {
  currentReads,
  filesAfter,
  hidingWhole,
  type NamedFile,
  pathsOf,
  stillOnDisk,
  withinBudget,
} from './named-reads.ts'
import { type Outcome, type PipelineStep, runSteps } from './pipeline.ts'
import type { Registry } from './registry.ts'
import { DEFAULTS, readSettings } from './settings.ts'
import type { Scope } from './view.ts'
import { atOnce, inSlices, type Work } from './work.ts'

export interface InstantPlan {
  plan: string
  /** The call that submitted it. Without one, all of the history comes before the plan. */
  rootCallId?: string
}

export interface Compactor extends AutomaticHooks {
  /**
   * Instant, on the history before the plan. Resolves to that history's tokens, which are equal if nothing is worth
   * hiding. With `write` it needs an open turn, and does not flush. An aborted `signal` rejects, with nothing written.
   */
  instant(
    session: Pick<Session, 'history' | 'write' | 'location'>,
    plan: InstantPlan,
    options?: { write?: boolean; signal?: AbortSignal },
  ): Promise<{ before: number; after: number; files: InstantFiles }>
  /** What these settings would do, however little it saves. */
  tryOut(history: History, settings: CompactionSettings): Promise<Outcome>
}

const enabledIn = (settings: CompactionSettings): StepSettings[] => settings.steps.filter(step => step.enabled)

/** How many messages come before the plan. If a summary has taken its call, it has taken all of those too. */
function countBefore({ messages }: History, { rootCallId }: InstantPlan): number {
  if (rootCallId === undefined) return messages.length
  return Math.max(
    0,
    messages.findLastIndex(({ content }) => content.some(block => isCall(block) && block.id === rootCallId)),
  )
}

const sameContext = (a: History, b: History): boolean =>
  a.messages.length === b.messages.length && a.messages.every(({ seq }, index) => seq === b.messages[index]!.seq)

export function createCompactor(
  { methods }: Registry,
  saved: () => CompactionSettings,
  warn: (message: string) => void,
): Compactor {
  const stepOf = ({ id, options }: StepSettings): PipelineStep => ({ method: methods.get(id)!.method, options })

  function report(id: string, problem: string | null): void {
    // Its plugin may have unloaded while the work paused.
    const info = methods.get(id)?.info
    if (!info) return
    if (problem !== null && problem !== info.problem) warn(`The compaction method "${id}" was skipped: ${problem}`)
    info.problem = problem
  }

  /** A write empties the provider's prompt cache from that point on, so a small saving is not worth one. */
  function* worthwhile(history: History, steps: PipelineStep[], scope: Scope, minSavingTokens: number): Work<Outcome> {
    const outcome = yield* runSteps(history, steps, scope)
    for (const { id, problem } of outcome.steps) report(id, problem)
    return outcome.before - outcome.after < minSavingTokens
      ? { ...outcome, after: outcome.before, writes: [] }
      : outcome
  }

  function isRestorable({ method, options }: PipelineStep): boolean {
    try {
      return method.recall?.(options) === true
    } catch (error) {
      report(method.id, String(error))
      return false
    }
  }

  function* instantWork(history: History, plan: InstantPlan, files: readonly NamedFile[]): Work<Outcome> {
    const { steps, minSavingTokens } = saved()
    const restorable = steps
      .map(step =>
        stepOf(step.id === trim.id ? { ...step, options: { ...step.options, includeRecallId: true } } : step),
      )
      .filter(isRestorable)
    const spared = new Set(files.flatMap(file => (file.spared ? file.pages! : [])))
    const scope: Scope = { recency: 'groups', end: countBefore(history, plan), spared, keepSkills: true }
    const outcome = yield* worthwhile(history, restorable, scope, minSavingTokens)
    const { hidden } = filesAfter(files, outcome.writes)
    if (hidden.length === 0) return outcome
    return yield* worthwhile(history, [hidingWhole(hidden), ...restorable], scope, minSavingTokens)
  }

  return {
    settings: () => saved().automatic,
    tryOut: (history, settings) => inSlices(runSteps(history, enabledIn(settings).map(stepOf), { recency: 'turns' })),

    async instant(session, plan, { write = false, signal } = {}) {
      const history = session.history()
      const { directory } = session.location()
      const reads = await inSlices(
        currentReads(history, countBefore(history, plan), sharedOutline(plan.plan).files, directory),
      )
      const files = await inSlices(withinBudget(await stillOnDisk(reads), saved().namedReadTokens))
      let outcome = await inSlices(instantWork(history, plan, files))
      signal?.throwIfAborted()
      if (write) {
        // No wait from here on, so the context cannot change between this read and the write.
        const now = session.history()
        if (!sameContext(now, history)) outcome = atOnce(instantWork(now, plan, files))
        if (outcome.writes.length > 0) session.write(outcome.writes)
      }
      const { kept, hidden } = filesAfter(files, outcome.writes)
      return {
        before: outcome.before,
        after: outcome.after,
        files: { kept: pathsOf(kept, directory), hidden: pathsOf(hidden, directory) },
      }
    },

    runSteps(session, stockTrim) {
      const settings = saved()
      const steps = enabledIn(settings)
      const isStock = isDeepStrictEqual(steps, enabledIn(readSettings(DEFAULTS, methods).settings))
      if (isStock && settings.minSavingTokens === DEFAULTS.minSavingTokens) return stockTrim()
      try {
        const { writes } = atOnce(
          worthwhile(session.history(), steps.map(stepOf), { recency: 'turns' }, settings.minSavingTokens),
        )
        if (writes.length > 0) session.write(writes)
      } catch (error) {
        // Thrown on, this would also cost the session its summary.
        warn(`The compaction steps could not run: ${String(error)}`)
      }
    },
  }
}
