/** A session's model. From 0.2.2 the agent owns it; before that only `selectModel` can change it. */
import type { Context } from '@deepseek-ai/cordis'
import { shieldDefaultModel } from '../common/default-model.ts'
import { toChoice, toSelection } from '../common/selection.ts'
import type { Agent, Selection } from '../common/shapes.ts'
import type { Session } from '../port.ts'
import { controllerOf, eventsOf } from './shapes.ts'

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
          return void (await keepingDefault(() => controllerOf(ctx).selectModel({ sessionId: agent.id, ...selection })))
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
  const events = eventsOf(session)
  const picked = events.findLast(({ type }) => type === 'model/selection')
  if (picked) return picked.data as Selection
  const request = events.findLast(({ type }) => type === 'request/header')
  if (!request) return undefined
  const { config, adapterDefaults } = (request.data as { header: RequestHeader }).header
  // An effort that the provider filled in is nobody's choice.
  return adapterDefaults?.reasoningEffort ? { provider: config.provider, model: config.model } : config
}
