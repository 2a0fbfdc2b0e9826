import { randomUUID } from 'node:crypto'
import type { Question } from '../../dsh/api.ts'

const questionError = (code: string) => Object.assign(new Error(code), { name: 'UserQuestionError', code })

/** What the browsers are showing. */
export class Cards {
  readonly #shown = new Map<string, Question & PromiseWithResolvers<unknown>>()

  constructor(ctx: any) {
    // packages/interaction/user-questions/src/index.ts. Nothing lists the waiting questions or answers one.
    ctx.provide('userQuestions', {
      ask: (request: object) => ctx.waterfall('user-questions/request', { ...request }, () => Promise.reject(questionError('NO_PROVIDER'))),
    })

    // packages/api/remotes/src/index.ts, and `startRemoteEvent` in packages/api/gateway/src/index.ts. It never calls
    // `next`, takes the request a moment later, and closes the cards only on an answer or the request's own signal.
    ctx.on('user-questions/request', async (request: any) => {
      await Promise.resolve()
      const card = { rpcId: randomUUID(), sessionId: request.agent.id, questions: request.questions, ...Promise.withResolvers() }
      const { signal } = request
      signal.throwIfAborted()
      this.#shown.set(card.rpcId, card)
      signal.addEventListener('abort', () => this.#shown.delete(card.rpcId) && card.reject(questionError('ASK_ABORTED')))
      return card.promise
    })

    // packages/interaction/tool-ask-user/src/timed.ts. With a timeout the call returns unanswered.
    ctx.get('tools').register({
      name: 'ask_user_question',
      execute: async ({ questions, timeout }: any, { agent, callId, signal }: any) => JSON.stringify(timeout
        ? { pending: true, callId, message: 'Continue without the answer.' }
        : await ctx.get('userQuestions').ask({ questions, agent, signal })),
    })
  }

  waiting(): Question[] {
    return [...this.#shown.values()]
  }

  respond(rpcId: string, answers?: object[]): boolean {
    const card = this.#shown.get(rpcId)
    if (answers) card?.resolve({ answers })
    else card?.reject(questionError('ASK_CANCELLED'))
    return this.#shown.delete(rpcId)
  }
}
