/**
 * A small DSH in memory, under the real Cordis. It refuses what DSH refuses. Its
 * shapes follow packages/core/session/src/surface.ts, packages/llm/llm/src/message.ts and
 * packages/compaction/compaction-basic/src/index.ts.
 */
import assert from 'node:assert/strict'
import { Context } from '@deepseek-ai/cordis'
import { compactionHandlers } from '../../../host/api/compaction.ts'
import { offerRecall } from '../../../host/compaction/recall.ts'
import { createRegistry } from '../../../host/compaction/registry.ts'
import { createDsh } from '../../../host/dsh/plugin/dsh.ts'
import { createServices } from '../../../host/services.ts'
import { memoryTable } from '../simulated-host.ts'

export const PLAN_CALL = 'the-plan'

export const text = value => [{ type: 'text', text: value }]

const price = blocks =>
  blocks.reduce(
    (sum, block) => sum + 4 + Math.ceil((block.text ?? block.arguments ?? JSON.stringify(block)).length / 4),
    0,
  )
const meter = { estimateMessage: message => price(message.content) + 4 }

export class Session {
  log: any[] = []
  surface = { nodes: [] as number[] }
  header = { version: 4, cwd: '/project' }
  turn = 0
  /** Whether DSH would open this log again. */
  loads = true
  #calls = 0

  constructor() {
    this.#add('system/message', {
      message: { role: 'system', content: text('Prompt'), source: { kind: 'system-prompt' } },
    })
  }

  get seq() {
    return this.log.length
  }

  eventAt(seq) {
    return this.log[seq]
  }

  snapshotEvents(from = 0) {
    return this.log.slice(from)
  }

  deriveEventMessage(event) {
    if (event.type === 'user/message') return event.data
    return event.data.message.content.length > 0 || event.type === 'tool/result' ? event.data.message : null
  }

  append(type, data, placement: any = {}) {
    const event = structuredClone({ type, seq: this.seq, time: Date.now(), data, ...placement })
    if (placement.surfaceOp === 'append') this.surface.nodes.push(event.seq)
    else if (placement.surfaceOp) this.#replace(event)
    this.log.push(event)
    return event
  }

  #replace(event) {
    const keys = ['startSeq', 'endSeq']
    assert.deepEqual(Object.keys(event.surfaceOp), ['op', ...keys])
    const [start, end] = keys.map(key => event.surfaceOp[key])
    const { nodes } = this.surface
    const from = nodes.indexOf(start)
    const shadowed = nodes.slice(from, nodes.indexOf(end) + 1)
    assert(from >= 0 && shadowed.length > 0, 'the range is on the surface')
    assert.deepEqual(event.sourceEventSeqs, shadowed)
    assert.notEqual(this.log[start].type, 'system/message')
    assert.equal(this.log.findLast(({ type }) => type.startsWith('turn/')).type, 'turn/start')
    const { type, data } = this.log.at(-1)
    assert.deepEqual(
      { type, data },
      {
        type: 'compaction/prune',
        data: { shadowedRange: { start, end }, shadowedSeqs: shadowed, shadowedTokenCount: this.tokens(shadowed) },
      },
    )
    if (event.type === 'tool/result') {
      const [before, after] = [this.log[start], event].map(result => structuredClone(result.data))
      for (const { message } of [before, after]) message.content = null
      assert.deepEqual([shadowed.length, after], [1, before])
      // packages/session/session-format-v3-to-v4/src/fork-result.ts. The append itself does not check this.
      const { id, content } = event.data.message
      if (id?.startsWith('forked-tool-result-') && event.data.error.code === 'TOOL_NOT_STARTED') {
        this.loads &&= content.length === 1 && id.endsWith(`-${start}`)
      }
    } else assert.equal(event.data.source.kind, 'great-plan')
    nodes.splice(from, shadowed.length, event.seq)
  }

  #add(type, data) {
    return this.append(type, data, { surfaceOp: 'append' }).seq
  }

  tokens(seqs = this.surface.nodes) {
    return seqs
      .map(seq => this.deriveEventMessage(this.log[seq]))
      .reduce((sum, sent) => sum + (sent ? meter.estimateMessage(sent) : 0), 0)
  }

  /** Starts a turn. */
  user(words, kind = 'user') {
    if (this.turn > 0) this.append('turn/end', { turn: this.turn })
    this.append('turn/start', { turn: ++this.turn })
    return this.inject(words, kind)
  }

  inject(words, kind = 'reminder') {
    return this.#add('user/message', { role: 'user', content: text(words), source: { kind } })
  }

  /** One reply with its results. A call with no `output` stays unanswered. */
  reply(prose, ...calls) {
    const blocks = calls.map(
      ({ id = `call-${++this.#calls}`, name = 'read', args = { file_path: `f${this.#calls}` } }) => ({
        type: 'tool-call',
        id,
        name,
        arguments: typeof args === 'string' ? args : JSON.stringify(args),
      }),
    )
    const content = [...(prose ? text(prose) : []), ...blocks]
    const seq = this.#add('assistant/message', {
      turn: this.turn,
      message: { role: 'assistant', content, source: { kind: 'model' } },
    })
    const results = calls.flatMap(({ output, isError = false }, index) => {
      if (output === undefined) return []
      const callId = blocks[index]!.id
      const result = { toolCallId: callId, content: typeof output === 'string' ? text(output) : output, isError }
      const message = { role: 'tool', ...result }
      return this.#add('tool/result', {
        turn: this.turn,
        meta: { kept: true },
        message: { ...message, source: { kind: 'tool', callId } },
      })
    })
    return { seq, results }
  }

  /** A fork inside a step, which answers the call that had not started: packages/core/session/src/repair.ts. */
  forkBeforeCall(words) {
    const callId = 'not-started'
    this.reply('', { id: callId })
    const id = `forked-tool-result-${callId}-${this.seq}`
    const message = {
      id,
      role: 'tool',
      toolCallId: callId,
      isError: true,
      content: text(words),
      source: { kind: 'tool', callId },
    }
    return this.#add('tool/result', {
      turn: this.turn,
      message,
      error: { name: 'ToolNotStartedError', code: 'TOOL_NOT_STARTED' },
    })
  }

  /** Small call groups, to make earlier ones old. */
  filler(groups) {
    for (let count = 0; count < groups; count++) this.reply('', { output: 'ok' })
  }

  submitPlan() {
    return this.reply('', { id: PLAN_CALL, name: 'exit_plan_mode', args: { plan: '# Plan' } })
  }

  /** What the model would be sent. */
  context() {
    return this.surface.nodes.map(seq => {
      const { type, data } = this.log[seq]
      const { content } = data.message ?? data
      const calls = content.filter(block => block.type === 'tool-call')
      return {
        seq,
        type,
        content,
        calls,
        callId: data.message?.source.callId,
        text: content.map(block => block.text ?? '').join(''),
      }
    })
  }

  text() {
    return this.context()
      .map(message => message.text)
      .join('\n')
  }
}

class Pruner {
  config = { thresholdChars: 8192, headChars: 4096, tailChars: 1024 }
  stockRuns = 0

  pruneContent(blocks) {
    const points = blocks.flatMap(block => Array.from(block.text ?? ''))
    if (points.length <= this.config.thresholdChars) return null
    const kept = `${points.slice(0, this.config.headChars).join('')}[middle pruned]${points.slice(-this.config.tailChars).join('')}`
    return [...text(kept), ...blocks.filter(block => block.type !== 'text')]
  }

  pruneSession() {
    this.stockRuns++
  }
}

/** Always over its threshold. It reports the configuration that its summary would use. */
function engineFor(pruner) {
  class Engine {
    #summaries = []
    config = Object.freeze({
      thresholdRatio: 0.8,
      retainTokens: 500,
      compactionRetries: 1,
      modelPolicies: [{ model: 'm', thresholdRatio: 0.5 }],
    })

    async compactIfNeeded(agent) {
      return this.compactPressure(agent)
    }

    async compactPressure(agent) {
      // packages/compaction/compaction-basic/src/config.ts, for a model whose headroom is half of its window.
      const { thresholdRatio, retainRatio = 0 } = this.config as Record<string, any>
      if (retainRatio >= Math.min(thresholdRatio, 0.5))
        throw Object.assign(new Error('retains too much'), { targetKey: 'p/m' })
      pruner.pruneSession(agent.session)
      return this.compactRegion()
    }

    compactRegion() {
      this.#summaries.push(this.config)
      return this.config
    }
  }
  return new Engine() as any
}

export async function startHost({ without = [] as string[], records = new Map() } = {}) {
  const root: any = new Context()
  const session = new Session()
  const agent = { session }
  const pruner = new Pruner()
  const engine = engineFor(pruner)
  const tools = new Map()
  const services = {
    agents: { get: id => (id === 'live' ? agent : undefined), list: () => [] },
    agentPresets: { serviceFor: (_agent, name) => ({ compaction: engine, toolResultPruner: pruner })[name] },
    sessionController: { resolveAgent: async () => ({ agent }) },
    sessions: { flush: async () => true },
    sessionQuery: {
      async readSurface(id) {
        if (id !== 'cold') throw Object.assign(new Error('not found'), { code: 'SESSION_QUERY_SESSION_NOT_FOUND' })
        return { events: session.surface.nodes.map(seq => session.log[seq]) }
      },
      listSessions: async () =>
        Array.from({ length: 40 }, (_, index) => ({
          header: { id: `s${index}`, origin: index === 1 ? 'subagent' : undefined },
        })),
      readTitleSnapshots: async ids =>
        ids.map(id => (id === 's0' ? { status: 'rejected' } : { value: { title: { title: `Title ${id}` } } })),
    },
    tokenMeter: meter,
    tools: { register: tool => (tools.set(tool.name, tool), () => tools.delete(tool.name)) },
  }
  root.provide('dshHomePath', () => '/home')
  for (const [name, service] of Object.entries(services)) if (!without.includes(name)) root.provide(name, service)

  const table = memoryTable(records)
  const warnings: string[] = []
  let started
  const plugin = await root.plugin(async ctx => {
    const registry = createRegistry()
    ctx.provide('compactionMethods', { register: registry.register })
    const dsh = { ...(await createDsh(ctx, memoryTable())), warn: message => warnings.push(message) }
    started = createServices(
      dsh,
      new Proxy({ compaction: table }, { get: (tables, name) => tables[name] ?? memoryTable() }),
      registry,
    )
    offerRecall(dsh)
    dsh.hookAutomatic(started.compactor)
  })
  await new Promise(resolve => setImmediate(resolve))
  const { dsh, compactor } = started
  const instant = async (plan, options) =>
    compactor.instant(await dsh.open('live'), { plan: '# Plan', rootCallId: PLAN_CALL, ...plan }, options)

  const ask = (endpoint, request = {}) => compactionHandlers(started)[`compaction.${endpoint}`](request)
  const form = async (steps = {}, rest: any = {}) => {
    const { settings } = await ask('settings')
    const chosen = Object.entries(steps).map(([id, options]) => ({ id, enabled: true, options }))
    const others = settings.steps.filter(step => !(step.id in steps)).map(step => ({ ...step, enabled: false }))
    return {
      minSavingTokens: 0,
      ...rest,
      steps: [...chosen, ...others],
      automatic: { ...settings.automatic, ...rest.automatic },
    }
  }
  const preStep = () => root.waterfall('agent/pre-step', { agent }, () => {})

  return {
    root,
    session,
    agent,
    pruner,
    engine,
    dsh,
    table,
    records,
    warnings,
    ask,
    form,
    preStep,
    register: method => root.get('compactionMethods').register(method),
    unload: () => plugin.dispose(),
    restore: args => tools.get('restore_context').execute(args, { agent }),
    estimate: (plan = {}) => instant(plan, {}),
    instant: (plan = {}, signal?) => instant(plan, { write: true, signal }),
    /** Enables just these steps, in this order, with these options. */
    async configure(steps, rest?) {
      const saved = await ask('save', { settings: await form(steps, rest) })
      assert.deepEqual(saved.problems, undefined)
    },
    async automatic() {
      await preStep()
      return engine.compactIfNeeded(agent, 'pressure')
    },
  }
}

/** Joins the pages of one id. */
export async function restoreWhole(host, id) {
  let whole = ''
  for (let page = 1; ; page++) {
    const part = await host.restore({ id, page })
    const footer = part.match(/\n\[[rc]\d+: page \d+ of (\d+)[^\]]*\]$/)
    whole += footer ? part.slice(0, footer.index) : part
    if (!footer || page === Number(footer[1])) return whole
  }
}
