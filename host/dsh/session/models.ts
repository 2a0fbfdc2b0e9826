/** A session's model. From 0.2.2 the agent owns it; before that only `selectModel` can change it. */
import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '../port.ts'
import { toChoice, toSelection } from '../runtime/selection.ts'
import { need } from '../runtime/services.ts'
import type { Agent, Selection } from '../runtime/shapes.ts'
import { shieldDefaultModel } from './default-model.ts'

interface AgentModel {
  current(): Selection | undefined
  select(selection: Selection): void
}

interface RequestHeader {
  config: Selection
  adapterDefaults?: { reasoningEffort?: boolean }
}

export function modelsOf(ctx: Context): (agent: Agent) => Pick<Session, 'model' | 'selectModel'> {
  const keepingDefault = shieldDefaultModel(ctx)
  const savedDefault = () => (ctx.get('agentDefaultModel') as { currentSelection(): Selection }).currentSelection()

  return agent => {
    const { model } = agent as Agent & { model?: AgentModel }
    return {
      model: async () => toChoice((model ? model.current() : loggedSelection(agent)) ?? savedDefault()),
      async selectModel(choice) {
        const selection = toSelection(choice)
        if (!model)
          return void (await keepingDefault(() =>
            need(ctx, 'sessionController').selectModel({ sessionId: agent.id, ...selection }),
          ))
        // `select` validates nothing.
        await (ctx.get('llm') as { resolveCallConfig(selection: Selection): Promise<unknown> }).resolveCallConfig(
          selection,
        )
        model.select(selection)
      },
    }
  }
}

function loggedSelection({ session }: Agent): Selection | undefined {
  const events = session.snapshotEvents()
  const picked = events.findLast(({ type }) => type === 'model/selection')
  if (picked) return picked.data as Selection
  const request = events.findLast(({ type }) => type === 'request/header')
  if (!request) return undefined
  const { config, adapterDefaults } = (request.data as { header: RequestHeader }).header
  // An effort that the provider filled in is nobody's choice.
  return adapterDefaults?.reasoningEffort ? { provider: config.provider, model: config.model } : config
}
