/** Model-free compaction: at plan approval, in DSH's automatic compaction, and as a preview. */
import { isDeepStrictEqual } from 'node:util'
import type { InferOutput } from 'valibot'
import type {
  compactionRequests, CompactionResults, CompactionSettings, CompactionState, CompactionUnavailable, StepSettings,
} from '../contract/compaction.ts'
import type { CompactionPort, History } from '../dsh/compaction/port.ts'
import type { Table } from '../dsh/port.ts'
import { Refusal } from '../refusal.ts'
import { isCall } from './content.ts'
import { trim } from './methods/trim.ts'
import { type Outcome, runSteps, type Step } from './pipeline.ts'
import { previewOf } from './preview.ts'
import { recallTool } from './recall.ts'
import type { Registry } from './registry.ts'
import { DEFAULTS, readSettings } from './settings.ts'
import { openStore } from './store.ts'

/** Tokens of the history that precedes the plan, by the host's meter. They are equal if nothing is written. */
export interface Saving {
  before: number
  after: number
}

export interface Compaction {
  /** What `instant` would do now. Writes nothing. */
  estimateInstant(sessionId: string, planCallId: string): Promise<Saving>
  /** Needs an open turn. `planCallId` is the call that the model made. */
  instant(sessionId: string, planCallId: string): Promise<Saving>
  handlers: {
    [E in keyof CompactionResults]: (request: InferOutput<typeof compactionRequests[E]>) => Promise<CompactionResults[E]>
  }
  readonly unavailable: CompactionUnavailable[]
}

export function startCompaction(port: CompactionPort, table: Table, { methods }: Registry): Compaction {
  const store = openStore(table, methods)

  const stepOf = ({ id, options }: StepSettings): Step => ({ method: methods.get(id)!.method, options })
  const enabledIn = (settings: CompactionSettings) => settings.steps.filter(step => step.enabled)

  function report(id: string, problem: string | null): void {
    const { info } = methods.get(id)!
    if (problem !== null && problem !== info.problem) port.warn(`The compaction method "${id}" was skipped: ${problem}`)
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

  function planInstant(history: History, planCallId: string): Outcome {
    const lacking = port.unavailable().find(({ feature }) => feature === 'instant')
    if (lacking) throw new Refusal('unsupported-host', { detail: lacking.missing })
    const { steps, minSavingTokens } = store.current()
    const restorable = steps
      .map(step => stepOf(step.id === trim.id ? { ...step, options: { ...step.options, includeRecallId: true } } : step))
      .filter(isRestorable)
    // If a summary has taken the plan's call, it has taken all that came before it too.
    const end = history.messages.findLastIndex(({ content }) => content.some(block => isCall(block) && block.id === planCallId))
    return plan({ ...history, messages: history.messages.slice(0, Math.max(0, end)) }, restorable, 'groups', minSavingTokens)
  }

  const state = (): CompactionState => ({
    settings: store.current(),
    methods: [...methods.values()].map(({ info }) => info),
    unreadable: store.unreadable(),
    unavailable: port.unavailable(),
  })

  port.addTool(recallTool)
  port.hookAutomatic({
    settings: () => store.current().automatic,
    runSteps(session, stockTrim) {
      const settings = store.current()
      const steps = enabledIn(settings)
      const isStock = isDeepStrictEqual(steps, enabledIn(readSettings(DEFAULTS, methods).settings))
      if (isStock && settings.minSavingTokens === DEFAULTS.minSavingTokens) return stockTrim()
      try {
        const { writes } = plan(session.history(), steps.map(stepOf), 'turns', settings.minSavingTokens)
        if (writes.length > 0) session.write(writes)
      } catch (error) {
        // Thrown on, this would also cost the session its summary.
        port.warn(`The compaction steps could not run: ${String(error)}`)
      }
    },
  })

  return {
    get unavailable() {
      return port.unavailable()
    },

    async estimateInstant(sessionId, planCallId) {
      const { before, after } = planInstant(await port.read(sessionId), planCallId)
      return { before, after }
    },

    async instant(sessionId, planCallId) {
      const session = await port.live(sessionId)
      // No await between reading and writing, so the history cannot change in between.
      const { before, after, writes } = planInstant(session.history(), planCallId)
      if (writes.length > 0) {
        session.write(writes)
        await session.flush()
      }
      return { before, after }
    },

    handlers: {
      'compaction.settings': async () => state(),

      async 'compaction.save'(request) {
        const { settings, problems } = readSettings(request.settings, methods)
        if (problems.length > 0) return { valid: false, problems }
        await store.save(settings)
        return { valid: true, value: state() }
      },

      async 'compaction.reset'() {
        await store.reset()
        return state()
      },

      'compaction.models': () => port.models(),
      'compaction.sessions': ({ offset }) => port.sessions(offset),

      async 'compaction.preview'(request) {
        const history = await port.read(request.sessionId)
        const { settings, problems } = readSettings(request.settings, methods)
        if (problems.length > 0) return { valid: false, problems }
        const outcome = runSteps(history, enabledIn(settings).map(stepOf), 'turns')
        return { valid: true, value: previewOf(outcome, settings.minSavingTokens) }
      },
    },
  }
}
