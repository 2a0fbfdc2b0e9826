/** Follows top-level sessions as they work, and hands some of them a tool. */
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Dispose, Dsh, Session, SessionWork, Tool, TurnChanges } from '../port.ts'
import { warn } from '../warnings.ts'
import type { Dialect } from './line.ts'
import type { LogReader } from './log.ts'
import { toChoice } from './selection.ts'
import { find, need, on } from './services.ts'
import type { Agent, LogEvent, Selection } from './shapes.ts'
import { isTopLevel } from './steps.ts'

export function sessionWork(ctx: Context, line: Dialect, { session }: Agent, log: LogReader): SessionWork {
  return {
    turns: () => log.turns(),
    asking: () => log.asking(),
    timeOf: seq => line.reader(session)(seq)!.time,
    modelAt(seq) {
      const request = line.events(session).findLast(event => event.type === 'request/header' && event.seq < seq)
      return request && toChoice((request.data as { header: { config: Selection } }).header.config)
    },
    tracksChanges: () => find(ctx, 'workspaceChanges') !== undefined && inRepository(session.header.cwd),
  }
}

function inRepository(directory: string): boolean {
  return existsSync(join(directory, '.git')) || (dirname(directory) !== directory && inRepository(dirname(directory)))
}

/** Chunks of a streamed answer are most of the log, and none of these. */
const MAY_BE_PROGRESS = /^(tool\/|todo\/|approval\/(asked|decided))/

export function onProgress(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: Parameters<Dsh['onProgress']>[0],
): void {
  /** Holding the session spares reading its log again while it runs. */
  const running = new WeakMap<Agent, { session: Session; told: string }>()

  function tell(agent: Agent, changes?: TurnChanges): void {
    const session = sessionOf(agent)
    const told = [
      session.asking(),
      session.entries().findLast(({ type }) => type !== 'step')?.seq,
      session.turns().at(-1)?.edits.length,
    ].join()
    const isNews = changes !== undefined || !session.running() || running.get(agent)?.told !== told
    if (session.running()) running.set(agent, { session, told })
    else running.delete(agent)
    if (isNews) listener(session, changes)
  }
  function changesIn(agent: Agent, { seq }: LogEvent): TurnChanges | undefined {
    const summary = find(ctx, 'workspaceChanges')?.summary(agent.id, seq)
    const files = summary?.files.map(({ path, added, deleted }) => ({ path, added, deleted })) ?? []
    return summary && { turn: summary.turn, files, unlisted: summary.total - files.length }
  }
  // A microtask later: DSH keeps a summary only after it has announced it, and a listener must not write.
  function soon(agent: Agent | undefined, summed?: LogEvent): void {
    if (!agent || !isTopLevel(agent)) return
    Promise.resolve()
      .then(() => tell(agent, summed && changesIn(agent, summed)))
      .catch((error: unknown) => warn(`could not follow session ${agent.id}: ${String(error)}`))
  }

  on(ctx, 'agent/status', ({ agent }) => soon(agent))
  on(ctx, 'session/event', (session, event) => {
    const summed = event.type === 'workspace/changes'
    if (summed || MAY_BE_PROGRESS.test(event.type))
      soon(need(ctx, 'agents').get(session.id), summed ? event : undefined)
  })
}

export function toolDefinition({ run, ...schema }: Tool, sessionOf: (agent: Agent) => Session): object {
  return {
    ...schema,
    output: { schema: { type: 'string' }, render: (_args: unknown, text: string) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    async execute(args: unknown, { agent }: { agent?: Agent }) {
      if (!agent) throw new Error(`${schema.name} works only inside a session.`)
      return run(args, sessionOf(agent))
    },
  }
}

/** Decided as each turn starts, before DSH lists its tools. So it holds after a restart, and after the plugin is reloaded. */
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
  on(ctx, 'agent/status', ({ agent }) => {
    if (agent.status !== 'running' || !isTopLevel(agent)) return
    try {
      if (!isFor(sessionOf(agent))) takeBack(agent)
      else if (!given.has(agent)) given.set(agent, need(agent.ctx, 'tools').register(toolDefinition(tool, sessionOf)))
    } catch (error) {
      warn(`session ${agent.id} did not get ${tool.name}: ${String(error)}`)
    }
  })
  on(ctx, 'agent/disposed', ({ agent }) => void given.delete(agent))
  ctx.effect(() => () => [...given.keys()].forEach(takeBack))
}
