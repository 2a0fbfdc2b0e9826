/**
 * DSH has no extension point in automatic compaction, so this wraps methods of each preset's engine and pruner.
 * The engine still decides when to compact and writes the summary.
 */
import type { AutomaticSettings } from '../../contract/compaction.ts'
import type { AutomaticHooks, LiveSession } from './port.ts'
import type { HostSession, Pruner } from './shapes.ts'

type Method = (this: object, ...args: unknown[]) => unknown
type Policy = Record<string, unknown>
export interface Engine {
  config?: Policy & { modelPolicies?: Policy[] }
}

const configured = (engine: object, config: Engine['config']): object => Object.create(engine, { config: { value: config } })

/** The model that DSH names when it refuses a budget. It has written nothing by then. */
const refusedModel = (error: unknown) => (error as { targetKey?: string } | undefined)?.targetKey

function withSettings(config: Engine['config'], settings: AutomaticSettings): Engine['config'] {
  const { thresholdPercent, retainPercent, retries, summaryModel } = settings
  const chosen = {
    ...thresholdPercent !== null && { thresholdRatio: thresholdPercent / 100 },
    ...retainPercent !== null && { retainRatio: retainPercent / 100, retainTokens: undefined },
    ...retries !== null && { compactionRetries: retries },
    ...summaryModel && { summarizationProvider: summaryModel.provider, summarizationModel: summaryModel.model },
  }
  if (Object.keys(chosen).length === 0) return config
  return { ...config, ...chosen, modelPolicies: config?.modelPolicies?.map(policy => ({ ...policy, ...chosen })) }
}

export function wrapAutomatic(
  hooks: AutomaticHooks,
  open: (session: HostSession, pruner: Pruner) => LiveSession,
  warn: (message: string) => void,
) {
  const warnedOf = new Set<string>()
  const wrapped = new WeakSet<object>()
  const undo: (() => void)[] = []
  let active = true

  function wrap(service: object, name: string, around: (original: Method, self: object, args: unknown[]) => unknown) {
    const target = service as Record<string, Method | undefined>
    if (typeof target[name] !== 'function') return
    const own = Object.hasOwn(target, name) ? target[name] : undefined
    const wrapper: Method = function (...args) {
      // Looked up now, since another plugin may patch the prototype later.
      const original: Method = own ?? Object.getPrototypeOf(target)[name]
      return active ? around(original, this, args) : original.apply(this, args)
    }
    target[name] = wrapper
    undo.push(() => {
      // If another plugin has wrapped ours, ours stays underneath and passes calls through.
      if (target[name] !== wrapper) return
      if (own) target[name] = own
      else delete target[name]
    })
  }

  function wrapEngine(engine: Engine) {
    /** Only this call sees the settings: /compact and the dialog's summary keep the preset's own. */
    function compact(original: Method, self: object, args: unknown[]) {
      const settings = hooks.settings()
      if (!settings.enabled) return Promise.resolve(null)
      const config = withSettings(engine.config, settings)
      return original.apply(config === engine.config ? self : configured(self, config), args)
    }

    wrap(engine, 'compactIfNeeded', compact)
    // 0.2.x checks pressure here, also on a model switch. It caps the threshold to leave headroom, and refuses a
    // retention over that cap, which would stop all compaction on that model and fail every switch to it.
    wrap(engine, 'compactPressure', async (original, self, args) => {
      try {
        return await compact(original, self, args)
      } catch (error) {
        const settings = hooks.settings()
        const model = refusedModel(error)
        if (model === undefined || settings.retainPercent === null) throw error
        const config = withSettings(engine.config, { ...settings, retainPercent: null })
        const result = await original.apply(configured(self, config), args)
        if (!warnedOf.has(model)) warn(`${model} has no room for the saved retention, so it keeps the preset's.`)
        warnedOf.add(model)
        return result
      }
    })
  }

  function firstSight<T extends object>(service: T | undefined): service is T {
    if (!service || wrapped.has(service)) return false
    wrapped.add(service)
    return true
  }

  return {
    attach(engine: Engine | undefined, pruner: Pruner | undefined): void {
      if (firstSight(engine)) wrapEngine(engine)
      if (firstSight(pruner)) {
        wrap(pruner, 'pruneSession', (original, self, args) => {
          let report: unknown = { pruned: [], charsRemoved: 0 }
          hooks.runSteps(open(args[0] as HostSession, pruner), () => { report = original.apply(self, args) })
          return report
        })
      }
    },

    restore(): void {
      active = false
      for (const step of undo.splice(0)) step()
    },
  }
}
