// Recognizes the steps of a hand-off from outside the product, by what it asks of DSH.
const isDelivery = message => message.source?.rpcId?.startsWith('great-plan-') === true

/** Calls `reach(step)` at each step. `armed` is the step that the test waits for. */
export function watchSteps(ctx, { wrap, undo, armed, kills, reach }) {
  const sessions = ctx.get('sessions')
  let intercepted = false

  /** Lets the disk catch up with a send that went no further than `armed`, and stops there. */
  function interceptSend(agent) {
    intercepted = true
    agent.followup = message => {
      delete agent.followup
      if (!kills) reach('permission set')
      if (armed === 'message queued') agent.inbox.append('next-turn', message)
      // Looks busy, so that the hand-off is still waiting by then.
      Object.defineProperty(agent, 'status', { value: 'running' })
      void sessions.flush(agent.session).then(() => reach(armed))
    }
  }

  wrap(ctx.get('sessionController'), 'create', async (create, [request]) => {
    // Only a hand-off names the session that it wants.
    const { sessionId } = request
    if (sessionId === undefined) return create()
    reach('stopped')
    const response = await create()
    const agent = ctx.get('agents').get(response.sessionId)
    await sessions.flush(agent.session)
    reach('created')
    if (!intercepted && ['permission set', 'message queued'].includes(armed)) interceptSend(agent)
    return response
  })

  wrap(Object.getPrototypeOf(sessions), 'flush', async (flush, [session]) => {
    const events = session.snapshotEvents()
    const delivered = events.some(event => event.type === 'user/message' && isDelivery(event.data))
    const linked = events.some(event => event.data?.name === 'great-plan-link')
    if (delivered && !linked) reach('flushing')
    const flushed = await flush()
    if (delivered) reach(linked ? 'target linked' : 'delivered')
    else if (linked) reach('source linked')
    return flushed
  })

  undo.push(
    ctx.on('domain/changed', ({ table, value }) => {
      const attempt = table === 'runs' && value?.run.attempts.at(-1)
      if (attempt) reach(`attempt ${attempt.handoff?.state ?? 'linked'}`)
    }),
    ctx.on(
      'agent/pre-step',
      async ({ agent, messages }, next) => {
        const decision = await next()
        if (armed === 'message taken' && messages.some(isDelivery)) {
          await sessions.flush(agent.session)
          reach(armed)
        }
        return decision
      },
      { prepend: true },
    ),
  )
}
