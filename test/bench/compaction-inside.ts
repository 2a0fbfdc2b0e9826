/** The half of the compaction benchmark that runs inside DSH, on its sessions, meter and pruner. */
import { randomUUID } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { GCProfiler } from 'node:v8'
import { createCompactor } from '../../host/compaction/compactor.ts'
import { createRegistry } from '../../host/compaction/registry.ts'
import { DEFAULTS, readSettings } from '../../host/compaction/settings.ts'
import { sessionHistory } from '../../host/dsh/history/history.ts'
import { unwrap } from '../../host/dsh/runtime/services.ts'
import { until } from '../dsh/until.ts'
import { type Line, PLAN } from './compaction-transcripts.ts'

const APPEND = { surfaceOp: 'append' }

const blocks = (text: string) => (text === '' ? [] : [{ type: 'text', text }])

/** Logs the lines as DSH's loop would, without stream chunks, and leaves the last turn open at a plan. */
function load(session, lines: Line[]) {
  const originals: { id: string; parts: string[] }[] = []
  const open = new Set<string>()
  let [turn, step, inStep] = [0, 0, false]

  function result(callId: string, text: string, isError: boolean) {
    if (!open.delete(callId)) throw new Error(`The result for ${callId} has no open call.`)
    const said = { toolCallId: callId, content: blocks(text), isError }
    const message = { id: randomUUID(), role: 'tool', ...said, source: { kind: 'tool', callId } }
    originals.push({ id: `r${session.append('tool/result', { turn, step, message }, APPEND).seq}`, parts: [text] })
  }

  function endStep() {
    // DSH answers an interrupted call with an error.
    for (const callId of open) result(callId, 'The call was interrupted.', true)
    if (inStep) session.append('step/end', { turn, step })
    inStep = false
  }

  const plan: Line = {
    role: 'assistant',
    text: '',
    calls: [{ id: PLAN.rootCallId, name: 'exit_plan_mode', args: { plan: PLAN.plan } }],
  }
  session.append('plan/mode', { active: true })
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
      session.append(
        'user/message',
        { id: randomUUID(), role: 'user', content: blocks(line.text), source: { kind: 'user' } },
        APPEND,
      )
      continue
    }
    session.append('step/start', { turn, step: ++step })
    inStep = true
    const calls = line.calls.map(({ id, name, args }) => ({
      type: 'tool-call',
      id,
      name,
      arguments: JSON.stringify(args),
    }))
    const source = { kind: 'model', provider: 'bench', model: 'bench' }
    const message = { id: randomUUID(), role: 'assistant', content: [...blocks(line.text), ...calls], source }
    const { seq } = session.append('assistant/message', { turn, step, message, stream: [] }, APPEND)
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
  return profiler
    .stop()
    .statistics.reduce(
      (sum, { beforeGC, afterGC }) => sum + beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
      end - start,
    )
}

const cpuMs = () => Object.values(process.threadCpuUsage()).reduce((sum, micros) => sum + micros / 1000, 0)

async function timed(work: () => unknown): Promise<{ ms: number; cpuMs: number }> {
  const [start, cpu] = [performance.now(), cpuMs()]
  await work()
  return { ms: performance.now() - start, cpuMs: cpuMs() - cpu }
}

const prunerOf = (ctx, agent) => unwrap(ctx.get('agentPresets').serviceFor(agent, 'toolResultPruner'))

/** Our compactor on one of DSH's sessions, with just this step enabled. */
function compactorOn(ctx, sessionId: string, enabled?: string) {
  const agent = ctx.get('agents').get(sessionId)
  const registry = createRegistry()
  const steps = [...registry.methods.keys()].map(id => ({
    id,
    enabled: id === enabled,
    options: { includeRecallId: true },
  }))
  const { settings } = readSettings({ ...DEFAULTS, steps }, registry.methods)
  const compactor = createCompactor(
    registry,
    () => settings,
    message => {
      throw new Error(message)
    },
  )
  const session = {
    ...sessionHistory(ctx, agent.session, () => prunerOf(ctx, agent)),
    location: () => ({ directory: agent.session.header.cwd }),
  }
  return { agent, compactor, session: session as any }
}

async function restored(ctx, agent, id: string): Promise<string> {
  let whole = ''
  for (let page = 1; ; page++) {
    const text = await ctx.get('tools').get('restore_context').execute({ id, page }, { agent })
    const footer = text.match(/\n\[[rc]\d+: page \d+ of (\d+)[^\]]*\]$/)
    whole += footer ? text.slice(0, footer.index) : text
    if (!footer || page === Number(footer[1])) return whole
  }
}

/** What Instant lost: prose missing from the context or out of order, and hidden content that does not come back. */
async function losses(ctx, agent, lines: Line[], originals: ReturnType<typeof load>): Promise<number> {
  const context = agent.session
    .deriveMessages()
    .flatMap(message => message.content)
    .map(block => block.text ?? '')
    .join('\n')
  let [lost, position] = [0, 0]
  for (const { text } of lines.filter(line => line.role !== 'tool')) {
    const at = context.indexOf(text, position)
    if (at < 0) lost++
    else position = at + text.length
  }
  for (const { id, parts } of originals) {
    const text = await restored(ctx, agent, id)
    if (id.startsWith('r') ? text !== parts[0] : !parts.every(part => text.includes(part))) lost++
  }
  return lost
}

/**
 * Loading a history sets DSH's own listeners to work, and one of them starts git for every turn. That must be over
 * before anything is timed, or it is counted into whichever work pauses for it.
 */
async function settled(ctx, session) {
  await ctx.get('sessions').flush(session)
  await until('DSH to come to rest', async () => (await timed(() => setTimeout(100))).cpuMs < 3, 240_000)
}

export async function fill(ctx, { sessionId, lines }) {
  const { session } = ctx.get('agents').get(sessionId)
  load(session, lines)
  await settled(ctx, session)
}

/** Loads the lines, and compacts them with one method. The time includes the flush. */
export async function run(ctx, { sessionId, lines, method, verify }) {
  const { agent, compactor, session } = compactorOn(ctx, sessionId, method)
  const originals = load(agent.session, lines)
  const flush = () => ctx.get('sessions').flush(agent.session)
  const tokens = () => ctx.get('tokenMeter').measure(agent.session).surfaceTokens
  await settled(ctx, agent.session)
  const [before, length] = [tokens(), agent.session.seq]
  const time = await timed(async () => {
    if (method === 'instant') await compactor.instant(session, PLAN, { write: true })
    else if (method === 'stock') prunerOf(ctx, agent).pruneSession(agent.session)
    else compactor.runSteps(session, () => {})
    await flush()
  })
  const writes = (agent.session.seq - length) / 2
  return { ...time, before, after: tokens(), writes, lost: verify ? await losses(ctx, agent, lines, originals) : null }
}

/** The mean cost of `count` estimates in a row. */
export async function estimate(ctx, { sessionId, count, measure }) {
  const { compactor, session } = compactorOn(ctx, sessionId)
  const work = async () => {
    for (let run = 0; run < count; run++) await compactor.instant(session, PLAN)
  }
  return (measure === 'cpuMs' ? (await timed(work)).cpuMs : await allocatedBy(work)) / count
}

let watching: { timer: NodeJS.Timeout; longest: { ms: number; cpuMs: number } }

/** Until `longestHold`, notes the longest gap between two ticks of a timer. */
export function watchHolds() {
  const longest = { ms: 0, cpuMs: 0 }
  let last = { ms: performance.now(), cpuMs: cpuMs() }
  const timer = setInterval(() => {
    const now = { ms: performance.now(), cpuMs: cpuMs() }
    for (const key of ['ms', 'cpuMs']) longest[key] = Math.max(longest[key], now[key] - last[key])
    last = now
  }, 1)
  watching = { timer, longest }
}

export function longestHold() {
  clearInterval(watching.timer)
  return watching.longest
}
