/** packages/plan/plan-mode/src/index.ts. */
import type { Agent } from './agent.ts'
import { message, textBlock } from './session.ts'

const APPROVED = 'Plan approved — plan mode exited; carry out the plan starting with your next step.'
const DISMISSED = 'The user dismissed the plan review to reply in their own words; plan mode remains active.'

export function planMode(ctx: any) {
  const pending = new WeakMap<Agent, boolean>()
  const logged = (agent: Agent): boolean => agent.session.last('plan/mode')?.active ?? false
  const selected = (agent: Agent) => pending.get(agent) ?? logged(agent)
  const entered = (agent?: Agent) => agent !== undefined && (selected(agent) || agent.session.last('plan/mode') !== undefined)

  const service = {
    get: (agent: Agent) => ({ active: logged(agent), ...pending.has(agent) && { pending: pending.get(agent) } }),
    set(agent: Agent, active: boolean) {
      if (active === selected(agent)) return
      if (agent.session.turnIsOpen) return void pending.set(agent, active)
      pending.delete(agent)
      agent.session.append('plan/mode', { active })
      agent.inject(message('user', [textBlock('The user switched the mode of this session.')], { kind: 'plan-mode' }))
    },
  }

  // The policy stays once it has been shown. Only the status after it says that plan mode is over.
  const prompt = ctx.get('systemPrompt')
  prompt.section({ name: 'plan:policy', order: 500, text: ({ agent }: any) => (entered(agent) ? 'Explore, and change nothing.' : '') })
  prompt.section({
    name: 'plan:status',
    order: 501,
    text: ({ agent }: any) => (entered(agent) ? (selected(agent) ? 'You are in plan mode.' : 'Plan mode is inactive.') : ''),
  })

  ctx.on('agent/pre-step', async ({ agent }: any, next: any) => {
    const decision = await next()
    if (selected(agent) !== logged(agent)) agent.session.append('plan/mode', { active: selected(agent) })
    pending.delete(agent)
    return decision
  })

  ctx.get('commands').register({
    name: 'plan',
    description: 'Enter plan mode',
    handler({ agent, rawInput, attachments }: any) {
      service.set(agent, true)
      agent.steer(message('user', [...attachments, textBlock(rawInput.trim())], { kind: 'user' }))
      return { kind: 'success', text: 'Plan mode on.' }
    },
  })

  ctx.get('tools').register({
    name: 'exit_plan_mode',
    async execute({ plan }: any, { agent, callId, signal, concludeTurn }: any) {
      if (!logged(agent)) throw new Error('exit_plan_mode is only available in plan mode')
      const question = { id: 'plan-review', detail: plan, intent: { kind: 'plan-review', approve: 'Approve', callId } }
      let answer
      try {
        [answer] = (await ctx.get('userQuestions').ask({ questions: [question], agent, signal })).answers
      } catch (error: any) {
        if (error.name !== 'UserQuestionError' || error.code !== 'ASK_CANCELLED') throw error
        // A dismissal is a successful result, where on rc.8 it is an error.
        concludeTurn()
        return DISMISSED
      }
      if (answer.selected.join() !== 'Approve' || answer.custom !== undefined) {
        throw new Error(`The user chose to keep planning; ${answer.custom ? `their feedback: ${answer.custom}` : 'revise the plan.'}`)
      }
      pending.set(agent, false)
      return APPROVED
    },
  })
  return service
}
