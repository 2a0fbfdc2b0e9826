/** The compaction port, on either host line. */
import type { Context } from '@deepseek-ai/cordis'
import type { CompactionMethods } from '../../compaction/types.ts'
import type { CompactionUnavailable } from '../../contract/compaction.ts'
import { failureOf, Refusal } from '../../refusal.ts'
import { type Engine, wrapAutomatic } from './automatic.ts'
import { archiveOf, openLog } from './log.ts'
import type { CompactionPort, LiveSession } from './port.ts'
import { rc8 } from './rc8.ts'
import type { HostAgent, HostSession, Meter, Pruner, SessionQuery } from './shapes.ts'
import { loadStockPruner, trimWith } from './trim.ts'
import { v02 } from './v02.ts'

interface Named {
  id: string
  name: string
}

interface Services {
  agents: { get(id: string): HostAgent | undefined }
  agentPresets: { serviceFor(agent: HostAgent, name: string): unknown }
  llm: { listProviders(): Named[], listModels(provider: string): Promise<Named[]> }
  sessions: { flush(session: HostSession): Promise<unknown> }
  sessionQuery: SessionQuery
  tokenMeter: Meter
  tools: { register(definition: object): () => void }
}

interface Host {
  get(name: string): unknown
  provide(name: string, value: unknown): unknown
  inject(names: string[], apply: (scoped: Pick<Services, 'tools'>) => void): unknown
  effect(setup: () => () => void): unknown
  on(event: string, listener: (step: { agent: HostAgent }, next: () => unknown) => unknown, options: object): unknown
  logger: { warn(message: string): void }
}

const NEEDS: [CompactionUnavailable['feature'], keyof Services, string][] = [
  ['instant', 'tokenMeter', 'estimateMessage'],
  ['instant', 'agents', 'get'],
  ['instant', 'sessions', 'flush'],
  // Without recall, what Instant hides could not be read back.
  ['instant', 'tools', 'register'],
  ['automatic', 'tokenMeter', 'estimateMessage'],
  ['recall', 'tools', 'register'],
]

const SESSIONS_PER_PAGE = 30

/** Cordis hands out a new proxy of a service each time, and makes a new context for each call through it. */
const unwrap = <T>(service: T): T => (service as Record<symbol, T> | undefined)?.[Symbol.for('cordis.original')] ?? service

/** Call it as the plugin loads, on any host: DSH refuses to start while another plugin still waits for a service. */
export function provideMethods(context: Context, { register }: CompactionMethods): void {
  const ctx = context as unknown as Host
  try {
    ctx.provide('compactionMethods', { register })
  } catch (error) {
    ctx.logger.warn(`Other plugins cannot add compaction methods to Great Plan: ${String(error)}`)
  }
}

export function connectCompaction(context: Context, line: 'rc8' | 'v02'): CompactionPort {
  const ctx = context as unknown as Host
  const dialect = line === 'rc8' ? rc8 : v02
  const warn = (message: string) => ctx.logger.warn(message)
  let stockPruner: ReturnType<typeof loadStockPruner> | undefined
  let toolFailure: string | undefined

  function need<K extends keyof Services>(name: K): Services[K] {
    const service = ctx.get(name)
    if (!service) throw new Refusal('unsupported-host', { detail: name })
    return service as Services[K]
  }

  /** Each preset mounts its own engine and pruner. */
  function serviceOf<T>(agent: HostAgent, name: string): T | undefined {
    const presets = ctx.get('agentPresets') as Services['agentPresets'] | undefined
    return unwrap(presets?.serviceFor(agent, name) ?? ctx.get(name)) as T | undefined
  }

  const meteredLog = () => openLog(dialect, unwrap(need('tokenMeter')))

  function open(session: HostSession, pruner: Pruner | Error): LiveSession {
    const log = meteredLog()
    return {
      history: () => log.live(session, trimWith(pruner)),
      write: writes => log.write(session, writes),
      flush: async () => { await need('sessions').flush(session) },
    }
  }

  async function openAgent(agent: HostAgent): Promise<LiveSession> {
    return open(agent.session, serviceOf<Pruner>(agent, 'toolResultPruner') ?? await (stockPruner ??= loadStockPruner()))
  }

  function unavailable(): CompactionUnavailable[] {
    const missing = NEEDS
      .filter(([, name, method]) => typeof (ctx.get(name) as Record<string, unknown> | undefined)?.[method] !== 'function')
      .map(([feature, name, method]) => ({ feature, missing: `${name}.${method}` }))
    if (toolFailure) missing.push({ feature: 'recall', missing: toolFailure }, { feature: 'instant', missing: toolFailure })
    return missing
  }

  return {
    warn,
    unavailable,

    async live(sessionId) {
      const agent = need('agents').get(sessionId)
      if (!agent) throw new Refusal('session-not-found')
      return openAgent(agent)
    },

    async read(sessionId) {
      const agent = need('agents').get(sessionId)
      if (agent) return (await openAgent(agent)).history()
      const { events } = await need('sessionQuery').readSurface(sessionId).catch((error: { code?: string }) => {
        throw error.code === 'SESSION_QUERY_SESSION_NOT_FOUND' ? new Refusal('session-not-found') : error
      })
      return meteredLog().stored(events, trimWith(await (stockPruner ??= loadStockPruner())))
    },

    async sessions(offset) {
      const query = need('sessionQuery')
      const all = (await query.listSessions()).filter(({ header }) => header.origin !== 'subagent')
      const end = offset + SESSIONS_PER_PAGE
      const ids = all.slice(offset, end).map(({ header }) => header.id)
      // A log that cannot be read is listed without a title; previewing it says why.
      const titles = await query.readTitleSnapshots(ids)
      return {
        sessions: ids.map((id, index) => ({ id, title: titles[index]?.value?.title?.title ?? null })),
        next: end < all.length ? end : null,
      }
    },

    async models() {
      const llm = need('llm')
      return Promise.all(llm.listProviders().map(({ id, name }) => llm.listModels(id).then(
        models => ({ id, name, models: models.map(model => ({ id: model.id, name: model.name })), failure: null }),
        (error: unknown) => ({ id, name, models: [], failure: failureOf(error).detail ?? '' }),
      )))
    },

    addTool({ run, ...schema }) {
      ctx.inject(['tools'], ({ tools }) => {
        try {
          tools.register({
            ...schema,
            output: { schema: { type: 'string' }, render: (_args: unknown, text: string) => [{ type: 'text', text }] },
            isConcurrencySafe: () => true,
            async execute(args: unknown, { agent }: { agent?: HostAgent }) {
              if (!agent) throw new Error(`${schema.name} works only inside a session.`)
              return run(args, archiveOf(dialect, agent.session))
            },
          })
        } catch (error) {
          toolFailure = `tools.register(${schema.name})`
          warn(`${schema.name} could not be registered: ${String(error)}`)
        }
      })
    },

    hookAutomatic(hooks) {
      const wrappers = wrapAutomatic(hooks, open, warn)
      ctx.effect(() => wrappers.restore)
      // Presets mount late. Prepended, this sees each engine before the engine's own listener runs.
      ctx.on('agent/pre-step', ({ agent }, next) => {
        try {
          wrappers.attach(serviceOf<Engine>(agent, 'compaction'), serviceOf<Pruner>(agent, 'toolResultPruner'))
        } catch (error) {
          warn(`Automatic compaction keeps DSH's own settings: ${String(error)}`)
        }
        return next()
      }, { prepend: true })
    },
  }
}
