/** Runs the saved steps: at plan approval, and in DSH's automatic compaction. */
import { isDeepStrictEqual } from 'node:util'
import type { CompactionSettings, StepSettings } from '../contract.ts'
import type { AutomaticHooks, History } from '../dsh/port.ts'
import { isCall } from './content.ts'
import { trim } from './methods/trim.ts'
import { type Outcome, runSteps, type Step } from './pipeline.ts'
import type { Registry } from './registry.ts'
import { DEFAULTS, readSettings } from './settings.ts'

export interface Compactor extends AutomaticHooks {
  /** What Instant would do to the history before the plan's call, which is the one that the model made. */
  planInstant(history: History, planCallId: string): Outcome
  /** What these settings would do, however little it saves. */
  tryOut(history: History, settings: CompactionSettings): Outcome
}

const enabledIn = (settings: CompactionSettings): StepSettings[] => settings.steps.filter(step => step.enabled)

export function createCompactor({ methods }: Registry, saved: () => CompactionSettings, warn: (message: string) => void): Compactor {
  const stepOf = ({ id, options }: StepSettings): Step => ({ method: methods.get(id)!.method, options })

  function report(id: string, problem: string | null): void {
    const { info } = methods.get(id)!
    if (problem !== null && problem !== info.problem) warn(`The compaction method "${id}" was skipped: ${problem}`)
    info.problem = problem
  }

  /** A write empties the provider's prompt cache from that point on, so a small saving is not worth one. */
  function plan(history: History, steps: Step[], recency: 'turns' | 'groups', minSavingTokens: number): Outcome {
    const outcome = runSteps(history, steps, recency)
    for (const { id, problem } of outcome.steps) report(id, problem)
    return outcome.before - outcome.after < minSavingTokens ? { ...outcome, after: outcome.before, writes: [] } : outcome
  }

  function isRestorable({ method, options }: Step): boolean {
    try {
      return method.recall?.(options) === true
    } catch (error) {
      report(method.id, String(error))
      return false
    }
  }

  return {
    settings: () => saved().automatic,
    tryOut: (history, settings) => runSteps(history, enabledIn(settings).map(stepOf), 'turns'),

    planInstant(history, planCallId) {
      const { steps, minSavingTokens } = saved()
      const restorable = steps
        .map(step => stepOf(step.id === trim.id ? { ...step, options: { ...step.options, includeRecallId: true } } : step))
        .filter(isRestorable)
      // If a summary has taken the plan's call, it has taken all that came before it too.
      const end = history.messages.findLastIndex(({ content }) => content.some(block => isCall(block) && block.id === planCallId))
      return plan({ ...history, messages: history.messages.slice(0, Math.max(0, end)) }, restorable, 'groups', minSavingTokens)
    },

    runSteps(session, stockTrim) {
      const settings = saved()
      const steps = enabledIn(settings)
      const isStock = isDeepStrictEqual(steps, enabledIn(readSettings(DEFAULTS, methods).settings))
      if (isStock && settings.minSavingTokens === DEFAULTS.minSavingTokens) return stockTrim()
      try {
        const { writes } = plan(session.history(), steps.map(stepOf), 'turns', settings.minSavingTokens)
        if (writes.length > 0) session.write(writes)
      } catch (error) {
        // Thrown on, this would also cost the session its summary.
        warn(`The compaction steps could not run: ${String(error)}`)
      }
    },
  }
}
