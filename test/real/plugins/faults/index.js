// Crashes or fails DSH at a chosen step of a hand-off, from outside the product. A test arms it over `/faults/arm`.
export const inject = ['apiProxy', 'connection', 'agents', 'sessions']

const isDelivery = message => message.source?.rpcId?.startsWith('great-plan-') === true
const hasCard = session => session.events.some(event => event.data?.name === 'great-plan-link')

export function apply(ctx) {
  let armed = {}
  const reach = (step) => {
    if (armed.step !== step) return
    if (armed.action === 'kill') process.kill(process.pid, 'SIGKILL')
    if (!armed.always) armed = {}
    throw new Error(`fault at ${step}`)
  }
  const wrap = (owner, name, around) => {
    const original = owner[name]
    owner[name] = function (...args) {
      return around(() => original.apply(this, args), ...args)
    }
  }

  ctx.connection.rpc.handle('/faults', async (endpoint, payload) => {
    if (endpoint === 'arm') armed = payload
    if (endpoint === 'log') ctx.sessions.get(payload.sessionId).append(payload.type, payload.data)
    return { ok: true, value: null }
  }, { authority: 'loopback' })

  ctx.on('domain/changed', ({ table, value }) => {
    if (table === 'receipts' && value) reach(`receipt ${value.state}`)
  })
  wrap(ctx.apiProxy, 'respond', async (respond) => {
    const receipt = await respond()
    reach('claimed')
    return receipt
  })
  wrap(ctx.apiProxy.sessions, 'create', async (create, { payload }) => {
    if (payload.sessionId === undefined) return create()
    reach('stopped')
    const response = await create()
    const agent = ctx.agents.get(payload.sessionId)
    await ctx.sessions.flush(agent.session)
    reach('created')
    if (armed.step === 'permission set' || armed.step === 'message queued') {
      agent.followup = (message) => {
        delete agent.followup
        if (armed.action !== 'kill') reach('permission set')
        if (armed.step === 'message queued') agent.inbox.append('next-turn', message)
        // Looks busy, so that the hand-off is still waiting when the disk has caught up.
        Object.defineProperty(agent, 'status', { value: 'running' })
        void ctx.sessions.flush(agent.session).then(() => reach(armed.step))
      }
    }
    return response
  })
  ctx.on('agent/pre-step', async ({ messages }, next) => {
    const decision = await next()
    if (messages.some(isDelivery)) reach('message taken')
    return decision
  }, { prepend: true })
  wrap(Object.getPrototypeOf(ctx.sessions), 'flush', async (flush, session) => {
    const delivered = session.events.some(event => event.type === 'user/message' && isDelivery(event.data))
    const linked = hasCard(session)
    if (delivered && !linked) reach('flushing')
    const flushed = await flush()
    if (delivered) reach(linked ? 'target linked' : 'delivered')
    else if (linked) reach('source linked')
    return flushed
  })
  ctx.on('tools/execute', async (call, next) => {
    const result = await next()
    if (call.name === 'exit_plan_mode' && armed.step === 'deaf to stop') {
      while (armed.step === 'deaf to stop') await new Promise(resolve => setTimeout(resolve, 50))
    }
    return result
  })
}
