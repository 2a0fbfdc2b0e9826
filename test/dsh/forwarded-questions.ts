import type { Question } from './api.ts'

interface Caller {
  rpc(channel: string, method: string, payload: unknown): Promise<unknown>
}

/** Receives and answers questions as a page of DSH does: packages/api/gateway/src/stream-protocol.ts. */
export class ForwardedQuestions {
  readonly #questions = new Map<string, Question>()
  /** By session, the id of its request for a wider permission. */
  readonly #permissions = new Map<string, string>()
  readonly #caller: Caller
  #clientId = ''

  constructor(origin: string, cookie: string, caller: Caller) {
    this.#caller = caller
    // `headers` is Node's extension of the standard.
    const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/remote.mux`, { headers: { cookie } } as any)
    socket.addEventListener('open', () =>
      socket.send(JSON.stringify({ type: 'open', streamId: 'events', endpoint: '$events', payload: { args: {} } })),
    )
    socket.addEventListener('message', ({ data }) => {
      const { type, value, error } = JSON.parse(data)
      if (type === 'error') throw new Error(`DSH refused the event stream: ${JSON.stringify(error)}`)
      if (type === 'item') this.#receive(value)
    })
  }

  #receive({ type, clientId, event, eventId, agentId, request }: any): void {
    if (type === 'ready') this.#clientId = clientId
    if (type === 'cancel') this.#questions.delete(eventId)
    if (type === 'waterfall' && event === 'user-questions/request') {
      this.#questions.set(eventId, { rpcId: eventId, sessionId: agentId, questions: request.questions })
    }
    if (type === 'waterfall' && event === 'approval/request') this.#permissions.set(agentId, eventId)
  }

  asksPermission(sessionId: string): boolean {
    return this.#permissions.has(sessionId)
  }

  async allowOnce(sessionId: string): Promise<void> {
    const eventId = this.#permissions.get(sessionId)!
    this.#permissions.delete(sessionId)
    await this.#send(eventId, { kind: 'result', value: 'allowed-once' })
  }

  waiting(): Question[] {
    return [...this.#questions.values()]
  }

  /** DSH does not say whether an answer came first, so the result is only whether the question was still here. */
  async respond(eventId: string, answers?: object[]): Promise<boolean> {
    const waiting = this.#questions.delete(eventId)
    const outcome = answers
      ? { kind: 'result', value: { answers } }
      : { kind: 'rejected', error: { name: 'UserQuestionError', code: 'ASK_CANCELLED', message: 'dismissed' } }
    await this.#send(eventId, outcome)
    return waiting
  }

  #send(eventId: string, outcome: object): Promise<unknown> {
    return this.#caller.rpc('/api', '$events/result', { args: { clientId: this.#clientId, eventId, outcome } })
  }
}
