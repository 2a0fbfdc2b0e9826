/** Follows top-level sessions as they work, and hands some of them a tool. */
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { LogReader } from '../log/reader.ts'
import type { Dispose, Dsh, Session, SessionWork, Tool } from '../port.ts'
import { find, need, on } from '../runtime/services.ts'
import type { Agent } from '../runtime/shapes.ts'
import type { Numbering } from '../upgrade/numbering.ts'
import { warn } from '../warnings.ts'
import type { Activity } from './activity.ts'
import { topLevelIdOf } from './agents.ts'
import { isTopLevel } from './steps.ts'

export function sessionWork(
  ctx: Context,
  agent: Agent,
  log: LogReader,
  activity: Activity,
  { logged }: Numbering,
): Omit<SessionWork, 'answer'> {
  const { session } = agent
  const own = activity.of(agent)
  return {
    ...own,
    requestedAfter: seq => own.requestedAfter(logged(seq)),
    turns: () => log.turns(),
    requests: () => log.requests(),
    asking: () => log.asked() !== undefined,
    activity() {
      if (agent.status !== 'running') return own.delegating() ? { doing: { kind: 'subagents' } } : {}
      const asked = log.asked()
      return asked ? { asked } : { doing: log.doing() }
    },
    hasJobs: () => hasJobs(ctx, agent),
    timeOf: seq => session.eventAt(logged(seq))!.time,
    modelAt: seq => log.modelAt(seq),
    tracksChanges: () => find(ctx, 'workspaceChanges') !== undefined && inRepository(session.header.cwd),
  }
}

function hasJobs(ctx: Context, { id: topLevelId }: Agent): boolean {
  const family = need(ctx, 'agents')
    .list()
    .filter(({ session }) => topLevelIdOf(ctx, session) === topLevelId)
  const jobs = family.flatMap(agent => {
    const visible = find(ctx, 'jobs', agent)?.list(agent.id) ?? []
    return visible.filter(({ owner }) => owner === agent.id)
  })
  return jobs.some(({ kind, status }) => ['bash', 'pwsh'].includes(kind) && ['running', 'stopping'].includes(status))
}

function inRepository(directory: string): boolean {
  return existsSync(join(directory, '.git')) || (dirname(directory) !== directory && inRepository(dirname(directory)))
}

/** Chunks of a streamed answer are most of the log, and none of these. */
const MAY_BE_PROGRESS =
  /^(tool\/|todo\/|approval\/(asked|decided)|user\/message|request\/header|plan\/mode|step\/start|turn\/end|workspace\/changes)/

/** Returns a function that has a session looked at again. */
export function onProgress(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: Parameters<Dsh['onProgress']>[0],
): (sessionId: string) => void {
  /** Holding the session spares reading its log again while it runs. */
  const running = new WeakMap<Agent, { session: Session; told: string }>()

  function tell(agent: Agent): void {
    const session = sessionOf(agent)
    const told = JSON.stringify([
      session.activity(),
      session.hasHaltedSubagents(),
      session.entries().at(-1)?.seq,
      session.turns().at(-1)?.edits.length,
    ])
    const isNews = !session.running() || running.get(agent)?.told !== told
    if (session.running()) running.set(agent, { session, told })
    else running.delete(agent)
    if (isNews) listener(session)
  }
  // A microtask later, since a listener must not write.
  function soon(agent: Agent | undefined): void {
    if (!agent || !isTopLevel(agent)) return
    Promise.resolve()
      .then(() => tell(agent))
      .catch((error: unknown) => warn(`could not follow session ${agent.id}: ${String(error)}`))
  }

  on(ctx, 'agent/status', ({ agent }) => soon(agent))
  on(ctx, 'session/event', (session, event) => {
    if (MAY_BE_PROGRESS.test(event.type)) soon(need(ctx, 'agents').get(session.id))
  })
  for (const agent of need(ctx, 'agents').list()) soon(agent)
  return sessionId => soon(need(ctx, 'agents').get(sessionId))
}

export function toolDefinition({ run, runsAlone, ...schema }: Tool, sessionOf: (agent: Agent) => Session): object {
  return {
    ...schema,
    output: { schema: { type: 'string' }, render: (_args: unknown, text: string) => [{ type: 'text', text }] },
    isConcurrencySafe: () => !runsAlone,
    async execute(args: unknown, { agent, signal }: { agent?: Agent; signal: AbortSignal }) {
      if (!agent) throw new Error(`${schema.name} works only inside a session.`)
      return run(args, sessionOf(agent), signal)
    },
  }
}

/** Decided as each turn starts, before DSH lists its tools, and for the turns that are running as the plugin loads. */
export function addSessionTool(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  ...[tool, isFor]: Parameters<Dsh['addSessionTool']>
): void {
  const given = new Map<Agent, Dispose>()
  const takeBack = (agent: Agent): void => {
    given.get(agent)?.()
    given.delete(agent)
  }
  function decide(agent: Agent): void {
    if (agent.status !== 'running' || !isTopLevel(agent)) return
    try {
      if (!isFor(sessionOf(agent))) takeBack(agent)
      else if (!given.has(agent)) given.set(agent, need(agent.ctx, 'tools').register(toolDefinition(tool, sessionOf)))
    } catch (error) {
      warn(`session ${agent.id} did not get ${tool.name}: ${String(error)}`)
    }
  }
  need(ctx, 'agents').list().forEach(decide)
  on(ctx, 'agent/status', ({ agent }) => decide(agent))
  on(ctx, 'agent/disposed', ({ agent }) => void given.delete(agent))
  ctx.effect(() => () => [...given.keys()].forEach(takeBack))
}
