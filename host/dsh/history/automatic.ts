/**
 * DSH has no extension point in automatic compaction, so this wraps methods of each preset's engine and pruner.
 * The engine still decides when to compact and writes the summary.
 */
import type { Context } from '@deepseek-ai/cordis'
import type { AutomaticSettings, ModelWindow } from '../../contract.ts'
import type { AutomaticHooks, SessionHistory } from '../port.ts'
import { type DshServices, find, need, on, unwrap } from '../runtime/services.ts'
import type { DshSession, ModelInfo } from '../runtime/shapes.ts'
import { ownConfig, withConfig, wrapMethod } from '../runtime/wrap.ts'
import { managerLoaded } from './manager.ts'
import type { Pruner } from './trim.ts'

type Engine = DshServices['compaction']

/** What DSH keeps free for writing a summary, unless a preset says otherwise. */
const HEADROOM_TOKENS = 65_536

export function windowIn({ context, defaultMaxTokens = 0 }: ModelInfo): ModelWindow | null {
  if (!context) return null
  const reserved = defaultMaxTokens + HEADROOM_TOKENS
  return { tokens: context.contextWindow, latestThreshold: Math.max(0, context.contextWindow - reserved) }
}

export async function windowOf(ctx: Context, provider: string, model: string): Promise<ModelWindow | null> {
  return windowIn(await need(ctx, 'llm').resolveModelInfo(provider, model))
}

/** The model that DSH names when it refuses a budget. It has written nothing by then. */
const refusedModel = (error: unknown): string | undefined => (error as { targetKey?: string } | undefined)?.targetKey

function withSettings(config: Engine['config'], settings: AutomaticSettings): Engine['config'] {
  const { thresholdPercent, retainPercent, retries, summaryModel } = settings
  const chosen = {
    ...(thresholdPercent !== null && { thresholdRatio: thresholdPercent / 100 }),
    ...(retainPercent !== null && { retainRatio: retainPercent / 100, retainTokens: undefined }),
    ...(retries !== null && { compactionRetries: retries }),
    ...(summaryModel && { summarizationProvider: summaryModel.provider, summarizationModel: summaryModel.model }),
  }
  if (Object.keys(chosen).length === 0) return config
  return { ...config, ...chosen, modelPolicies: config?.modelPolicies?.map(policy => ({ ...policy, ...chosen })) }
}

export function hookAutomatic(
  ctx: Context,
  hooks: AutomaticHooks,
  historyOf: (session: DshSession, pruner: Pruner) => SessionHistory,
  warn: (message: string) => void,
): void {
  const warnedOf = new Set<string>()
  const wrapped = new WeakSet<object>()
  const firstSight = <T extends object>(service: T | undefined): service is T =>
    !!service && !wrapped.has(service) && !!wrapped.add(service)

  function wrapEngine(engine: Engine): void {
    /** Only this call sees the settings: /compact and the dialog's summary keep the preset's own. */
    function compact(proceed: () => unknown, settings: AutomaticSettings): unknown {
      if (!settings.enabled) return Promise.resolve(null)
      const config = withSettings(ownConfig(engine), settings)
      return config === engine.config ? proceed() : withConfig(ctx, engine, config, proceed)
    }

    /** DSH refuses a retention over the threshold that it has capped, which would stop all compaction on that model. */
    async function compactWithRoom(proceed: () => unknown): Promise<unknown> {
      if (managerLoaded(ctx)) return proceed()
      const settings = hooks.settings()
      try {
        return await compact(proceed, settings)
      } catch (error) {
        const model = refusedModel(error)
        if (model === undefined || settings.retainPercent === null) throw error
        const result = await compact(proceed, { ...settings, retainPercent: null })
        if (!warnedOf.has(model)) warn(`${model} has no room for the saved retention, so it keeps the preset's.`)
        warnedOf.add(model)
        return result
      }
    }

    wrapMethod(ctx, engine, 'compactIfNeeded', compactWithRoom)
    // Releases after 0.2.1-rc.2 also check pressure here, on a switch of model.
    wrapMethod(ctx, engine, 'compactPressure', compactWithRoom)
  }

  function wrapPruner(pruner: Pruner): void {
    wrapMethod(ctx, pruner, 'pruneSession', (proceed, [session]) => {
      if (managerLoaded(ctx)) return proceed()
      let report: unknown = { pruned: [], charsRemoved: 0 }
      hooks.runSteps(historyOf(session as DshSession, pruner), () => {
        report = proceed()
      })
      return report
    })
  }

  // Presets mount late, so each engine is wrapped just before its own listener first runs.
  on(ctx, 'agent/pre-step', ({ agent }, next) => {
    try {
      const [engine, pruner] = [unwrap(find(ctx, 'compaction', agent)), unwrap(find(ctx, 'toolResultPruner', agent))]
      if (firstSight(engine)) wrapEngine(engine)
      if (firstSight(pruner)) wrapPruner(pruner)
    } catch (error) {
      warn(`Automatic compaction keeps DSH's own settings: ${String(error)}`)
    }
    return next()
  })
}
