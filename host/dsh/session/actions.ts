/** Tells of each tool call that may change files, before it begins and after it ends. */
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { isCommand } from '../log/reading.ts'
import { FILE_TOOLS, pathsWrittenBy } from '../log/turns.ts'
import type { Action, ActionListener, Session } from '../port.ts'
import { need, on } from '../runtime/services.ts'
import type { Agent } from '../runtime/shapes.ts'
import { directoryOf, topLevelIdOf } from './agents.ts'

function actionOf(name: string, callArguments: unknown, directory: string): Action | undefined {
  if (!FILE_TOOLS.includes(name)) return isCommand(name, callArguments) ? { directory } : undefined
  const paths = pathsWrittenBy(name, callArguments).map(path => resolve(directory, path))
  return paths.length > 0 ? { directory, paths } : undefined
}

/** An action that has begun, and that can be ended and begun again. Each change waits for the one before it. */
class Call {
  readonly #begin: () => ReturnType<ActionListener<Session>>
  #end: (() => Promise<void>) | undefined
  #changes = Promise.resolve()

  constructor(begin: () => ReturnType<ActionListener<Session>>) {
    this.#begin = begin
  }

  set(isUnderWay: boolean): Promise<void> {
    return (this.#changes = this.#changes.then(async () => {
      if (isUnderWay) this.#end ??= await this.#begin()
      else this.#end = void (await this.#end?.())
    }))
  }
}

export function aroundActions(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: ActionListener<Session>,
): void {
  const calls = new Map<Call, Agent>()

  // Ours is ahead of the listener that keeps a tool's time limit, so the wait for a checkpoint does not count.
  on(ctx, 'tools/execute', async ({ name, arguments: callArguments, agent, signal }, next) => {
    const action = agent && actionOf(name, callArguments, directoryOf(ctx, agent))
    const topLevel = agent && need(ctx, 'agents').get(topLevelIdOf(ctx, agent.session))
    if (!action || !topLevel) return next()
    const call = new Call(() => listener(sessionOf(topLevel), action, signal))
    calls.set(call, agent)
    try {
      await call.set(true)
      return await next()
    } finally {
      calls.delete(call)
      await call.set(false)
    }
  })

  // A command asks for a wider permission from inside its call, and a code run can ask a question.
  function whileWaiting({ agent }: { agent?: Agent }, next: () => Promise<unknown>): Promise<unknown> {
    const own = [...calls].flatMap(([call, caller]) => (caller === agent ? call : []))
    if (own.length === 0) return next()
    const setAll = (isUnderWay: boolean): Promise<unknown> =>
      Promise.all(own.filter(call => calls.has(call)).map(call => call.set(isUnderWay)))
    return setAll(false)
      .then(next)
      .finally(() => setAll(true))
  }
  on(ctx, 'approval/request', whileWaiting)
  on(ctx, 'user-questions/request', whileWaiting)
}
