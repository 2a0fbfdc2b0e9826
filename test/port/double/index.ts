/**
 * A stand-in for DSH 0.2.x, on the real Cordis. Each part names the upstream file that it follows, and keeps what is
 * awkward there. It shows that the adapter fits our reading of that source, not that the reading is right.
 */
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import { Api, type Question } from '../../dsh/api.ts'
import { ScriptedModel } from '../../dsh/model.ts'
import { testScript } from '../../dsh/script.ts'
import { Session as Driver } from '../../dsh/session.ts'
import { until } from '../../dsh/until.ts'
import { type Agent, initiator } from './agent.ts'
import { type Release, sessionController, type Workspace } from './controller.ts'
import { attachments, compaction, DefaultModel, llm, tokenMeter } from './llm.ts'
import { planMode } from './plan-mode.ts'
import { Cards } from './questions.ts'
import { Commands, Connection, SystemPrompt, Tools } from './registries.ts'
import type { Session } from './session.ts'
import { agentPresets, goals, permissionPresets, storageDomain, workingDirectory } from './state.ts'

export interface DoubleOptions extends Release {
  /** Changes the services before the plugin loads. */
  alter?(services: Record<string, any>): void
}

/** The browser's side of the double, in place of HTTP and a socket. */
class Page extends Api {
  readonly #ctx: any
  readonly #cards: Cards
  readonly #methods: Record<string, (args: any) => unknown>

  constructor(ctx: any, cards: Cards, methods: Record<string, (args: any) => unknown>) {
    super('http://127.0.0.1', 'dsh-auth=double')
    this.#ctx = ctx
    this.#cards = cards
    this.#methods = methods
  }

  override post(path: string, body: unknown): Promise<Response> {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    return this.#ctx.get('connection').dispatch(new Request(this.origin + path, init))
  }

  override async rpc(channel: string, method: string, payload: any) {
    const own = this.#methods[method]
    return own ? own(JSON.parse(JSON.stringify(payload.args))) : super.rpc(channel, method, payload)
  }

  override questions() {
    return this.#cards.waiting()
  }

  override async respond({ rpcId, questions }: Question, answer?: { selected: string[], custom?: string }) {
    return this.#cards.respond(rpcId, answer && questions.map(({ id }) => ({ id, ...answer })))
  }
}

/** Offers what tests use of the real `Dsh`. */
export class Double {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'great-plan-double-')))
  readonly model = new ScriptedModel(testScript)
  ctx: any
  api!: Api
  /** The plugin's fiber. */
  plugin: any
  readonly #plugin: object
  readonly #options: DoubleOptions
  readonly #workspaces: Workspace[] = []
  readonly #disk = new Map()
  #live = new Map<string, Agent>()

  constructor(plugin: object, options: DoubleOptions = {}) {
    this.#plugin = plugin
    this.#options = options
  }

  async start(): Promise<void> {
    const ctx: any = this.ctx = new Context()
    const live = this.#live = new Map()
    for (const registry of [Connection, Commands, SystemPrompt, Tools]) await ctx.plugin(registry)
    const cards = new Cards(ctx)
    const controller = sessionController(ctx, this.home, live, this.#workspaces, this.#options)
    const services: Record<string, any> = {
      sessionController: { ...controller },
      agents: { get: (id: string) => live.get(id), withInitiator: initiator.run.bind(initiator) },
      sessions: { flush: async (session: Session) => session.write() },
      workspaceRegistry: { list: () => this.#workspaces },
      agentPresets: agentPresets({ planMode: planMode(ctx), compaction: compaction(ctx) }),
      agentDefaultModel: new DefaultModel(),
      llm: llm(ctx, this.model.url),
      attachments: attachments(this.home),
      storageDomain: storageDomain(this.#disk),
      workingDirectory,
      tokenMeter,
      permissionPresets,
      goals,
    }
    this.#options.alter?.(services)
    for (const [name, service] of Object.entries(services)) ctx.provide(name, service)

    this.api = new Page(ctx, cards, {
      ...Object.fromEntries(Object.entries(controller).map(([name, method]) => [`session/${name}`, ({ request }: any) => method(request)])),
      'commands/execute': async ({ agentId, line, submittedAttachments }) => {
        const { agent } = await controller.resolveAgent(agentId)
        return ctx.get('commands').execute(agent, line, ctx.get('attachments').admit(submittedAttachments))
      },
    })
    await this.load()
  }

  async load(plugin = this.#plugin): Promise<void> {
    this.plugin = await this.ctx.plugin(plugin)
    const fibers = () => [...this.ctx.registry.values()].flatMap((runtime: any) => [...runtime.fibers])
    await until('the plugin to load', () => fibers().every(fiber => !fiber.inertia))
  }

  /** A crash: what was not flushed is gone, and running turns are simply left behind. */
  async restart(): Promise<void> {
    for (const { session } of this.#live.values()) session.write = () => {}
    await this.plugin.dispose()
    await this.start()
  }

  async dispose(): Promise<void> {
    for (const agent of this.#live.values()) agent.cancel({ kind: 'disposed' })
    await Promise.all([...this.#live.values()].map(agent => agent.whenIdle()))
    await this.plugin.dispose()
    this.model.stop()
    rmSync(this.home, { recursive: true })
  }

  agent(sessionId: string): Agent {
    return this.#live.get(sessionId)!
  }

  async session({ preset }: { preset?: string } = {}): Promise<Driver> {
    const workspace = { id: crypto.randomUUID(), path: join(this.home, `project-${this.#workspaces.length}`), sessionIds: [] }
    mkdirSync(workspace.path)
    this.#workspaces.push(workspace)
    const { sessionId } = await this.api.call('session.create', { workspaceId: workspace.id, agentPreset: preset })
    return new Driver(this as any, sessionId, workspace)
  }
}

export async function startDouble(plugin: object, options?: DoubleOptions): Promise<Double> {
  const double = new Double(plugin, options)
  await double.model.start()
  await double.start()
  return double
}
