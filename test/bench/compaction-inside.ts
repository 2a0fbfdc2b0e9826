/** The half of the compaction benchmark that runs inside DSH, on its sessions, meter and pruner. */
import { randomUUID } from 'node:crypto'
import { GCProfiler } from 'node:v8'
import { startCompaction } from '../../host/compaction/index.ts'
import { createRegistry } from '../../host/compaction/registry.ts'
import { connectCompaction } from '../../host/dsh/compaction/index.ts'
import type { Line } from './compaction-transcripts.ts'

const PLAN_CALL = 'bench-plan'
const APPEND = { surfaceOp: 'append' }

const blocks = (text: string) => text === '' ? [] : [{ type: 'text', text }]

/** Logs the lines as DSH's loop would, without stream chunks, and leaves the last turn open at a plan. */
function load(session, lines: Line[]) {
  const originals: { id: string, parts: string[] }[] = []
  const open = new Set<string>()
  let [turn, step, inStep] = [0, 0, false]

  function result(callId: string, text: string, isError: boolean) {
    if (!open.delete(callId)) throw new Error(`The result for ${callId} has no open call.`)
    const content = [{ type: 'tool-result', toolCallId: callId, content: blocks(text), isError }]
    const message = { id: randomUUID(), role: 'user', content, source: { kind: 'tool', callId } }
    originals.push({ id: `r${session.append('tool/result', { turn, step, message }, APPEND).seq}`, parts: [text] })
  }

  function endStep() {
    // DSH answers an interrupted call with an error.
    for (const callId of open) result(callId, 'The call was interrupted.', true)
    if (inStep) session.append('step/end', { turn, step })
    inStep = false
  }

  const plan: Line = { role: 'assistant', text: '', calls: [{ id: PLAN_CALL, name: 'exit_plan_mode', args: { plan: '# Plan' } }] }
  for (const line of [...lines, plan]) {
    if (line.role === 'tool') {
      result(line.callId, line.text, line.isError)
      continue
    }
    endStep()
    if (line.role === 'user' || turn === 0) {
      if (turn > 0) session.append('turn/end', { turn, reason: { kind: 'completed' } })
      session.append('turn/start', { turn: ++turn })
      step = 0
    }
    if (line.role === 'user') {
      session.append('user/message', { id: randomUUID(), role: 'user', content: blocks(line.text), source: { kind: 'user' } }, APPEND)
      continue
    }
    session.append('step/start', { turn, step: ++step })
    inStep = true
    const calls = line.calls.map(({ id, name, args }) => ({ type: 'tool-call', id, name, arguments: JSON.stringify(args) }))
    const source = { kind: 'model', provider: 'bench', model: 'bench' }
    const message = { id: randomUUID(), role: 'assistant', content: [...blocks(line.text), ...calls], source }
    const { seq } = session.append('assistant/message', { turn, step, message }, APPEND)
    originals.push({ id: `c${seq}`, parts: [line.text, ...calls.map(call => call.arguments)] })
    for (const { id, name, arguments: text } of calls) {
      session.append('tool/call', { turn, step, callId: id, name, arguments: text })
      open.add(id)
    }
  }
  return originals
}

/** Bytes allocated on the heap while `work` runs, collected or not. */
async function allocatedBy(work: () => Promise<unknown>): Promise<number> {
  const profiler = new GCProfiler()
  const start = process.memoryUsage().heapUsed
  profiler.start()
  await work()
  const end = process.memoryUsage().heapUsed
  return profiler.stop().statistics
    .reduce((sum, { beforeGC, afterGC }) => sum + beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize, end - start)
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function serve(ctx) {
  const records = new Map()
  const table = { get: key => records.get(key), entries: () => records, put: async (key, value) => void records.set(key, value), delete: async key => void records.delete(key) }
  const port = connectCompaction(ctx, 'rc8')
  let hooks
  let writeMs = 0
  const timingWrites = session => ({
    ...session,
    write(writes) {
      const start = performance.now()
      session.write(writes)
      writeMs = performance.now() - start
    },
  })
  const compaction = startCompaction({
    ...port,
    live: async id => timingWrites(await port.live(id)),
    hookAutomatic: given => { hooks = given },
  }, table, createRegistry())

  async function restored(agent, id: string): Promise<string> {
    let whole = ''
    for (let page = 1; ; page++) {
      const text = await ctx.tools.get('restore_context').execute({ id, page }, { agent })
      const footer = text.match(/\n\[[rc]\d+: page \d+ of (\d+)[^\]]*\]$/)
      whole += footer ? text.slice(0, footer.index) : text
      if (!footer || page === Number(footer[1])) return whole
    }
  }

  /** What Instant lost: prose missing from the context or out of order, and hidden content that does not come back. */
  async function losses(agent, lines: Line[], originals: ReturnType<typeof load>): Promise<number> {
    const context = agent.session.deriveMessages().flatMap(message => message.content).map(block => block.text ?? '').join('\n')
    let [lost, position] = [0, 0]
    for (const { text } of lines.filter(line => line.role !== 'tool')) {
      const at = context.indexOf(text, position)
      if (at < 0) lost++
      else position = at + text.length
    }
    for (const { id, parts } of originals) {
      const text = await restored(agent, id)
      if (id.startsWith('r') ? text !== parts[0] : !parts.every(part => text.includes(part))) lost++
    }
    return lost
  }

  const endpoints = {
    async run({ sessionId, lines, method, verify }) {
      const agent = ctx.agents.get(sessionId)
      const { session } = agent
      const originals = load(session, lines)
      await ctx.sessions.flush(session)
      const { settings } = await compaction.handlers['compaction.reset']({})
      let work = (): unknown => compaction.instant(sessionId, PLAN_CALL)
      if (method === 'stock') work = () => ctx.agentPresets.serviceFor(agent, 'toolResultPruner').pruneSession(session)
      else if (method !== 'instant') {
        const steps = settings.steps.map(step => ({ id: step.id, enabled: step.id === method, options: { includeRecallId: true } }))
        await compaction.handlers['compaction.save']({ settings: { ...settings, steps } })
        const live = timingWrites(await port.live(sessionId))
        work = () => hooks.runSteps(live)
      }
      const [before, length] = [ctx.tokenMeter.measure(session).surfaceTokens, session.seq]
      writeMs = 0
      const totalMs = await timed(work)
      return {
        before, totalMs, writeMs,
        after: ctx.tokenMeter.measure(session).surfaceTokens,
        writes: (session.seq - length) / 2,
        lost: verify ? await losses(agent, lines, originals) : null,
      }
    },

    async load({ sessionId, lines }) {
      const { session } = ctx.agents.get(sessionId)
      load(session, lines)
      await ctx.sessions.flush(session)
      await compaction.handlers['compaction.reset']({})
      return {}
    },

    /** The mean of `count` plannings in a row. */
    async plan({ sessionId, count, measure }) {
      const work = async () => {
        for (let run = 0; run < count; run++) await compaction.estimateInstant(sessionId, PLAN_CALL)
      }
      return await (measure === 'ms' ? timed : allocatedBy)(work) / count
    },
  }
  ctx.connection.rpc.handle('/bench', async (endpoint, payload) => ({ ok: true, value: await endpoints[endpoint](payload) }), { authority: 'loopback' })
}
