/** The port's share of compaction. */
import type { Context } from '@deepseek-ai/cordis'
import { sessionsIn } from '../plugin/catalog.ts'
import type { Histories, Neighbours, SessionHistory } from '../port.ts'
import { need } from '../runtime/services.ts'
import type { Agent, DshSession } from '../runtime/shapes.ts'
import type { Numbering } from '../upgrade/numbering.ts'
import { hookAutomatic, windowOf } from './automatic.ts'
import { sessionHistory, storedHistory } from './history.ts'
import { followManager, managerLoaded } from './manager.ts'
import type { Pruner } from './trim.ts'

export function historiesIn(
  ctx: Context,
  stockPruner: Pruner | Error,
  numberingOf: (session: DshSession) => Numbering,
  sessionOf: (agent: Agent) => SessionHistory,
  warn: (message: string) => void,
): Histories & Neighbours {
  return {
    async history(sessionId) {
      const agent = need(ctx, 'agents').get(sessionId)
      return agent ? sessionOf(agent).history() : storedHistory(ctx, sessionId, stockPruner)
    },
    sessions: offset => sessionsIn(ctx, offset),
    hookAutomatic: hooks =>
      hookAutomatic(
        ctx,
        hooks,
        (session, pruner) => sessionHistory(ctx, session, () => pruner, numberingOf(session)),
        warn,
      ),
    windowOf: (provider, model) => windowOf(ctx, provider, model),
    managerLoaded: () => managerLoaded(ctx),
    followManager: effect => followManager(ctx, effect),
  }
}
