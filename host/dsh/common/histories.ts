/** The port's share of compaction. */
import type { Context } from '@deepseek-ai/cordis'
import type { Histories, Neighbours, SessionHistory } from '../port.ts'
import { hookAutomatic, windowOf } from './automatic.ts'
import { sessionsIn } from './catalog.ts'
import { sessionHistory, storedHistory } from './history.ts'
import type { Line } from './line.ts'
import { followManager, managerLoaded } from './manager.ts'
import { need } from './services.ts'
import type { Agent } from './shapes.ts'
import type { Pruner } from './trim.ts'

export function historiesIn(
  ctx: Context,
  line: Line,
  stockPruner: Pruner | Error,
  sessionOf: (agent: Agent) => SessionHistory,
  warn: (message: string) => void,
): Histories & Neighbours {
  return {
    async history(sessionId) {
      const agent = need(ctx, 'agents').get(sessionId)
      return agent ? sessionOf(agent).history() : storedHistory(ctx, line, sessionId, stockPruner)
    },
    sessions: offset => sessionsIn(ctx, offset),
    hookAutomatic: hooks =>
      hookAutomatic(ctx, hooks, (session, pruner) => sessionHistory(ctx, line, session, () => pruner), warn),
    windowOf: (provider, model) => windowOf(ctx, line, provider, model),
    managerLoaded: () => managerLoaded(ctx),
    followManager: effect => followManager(ctx, effect),
  }
}
