/** Answers an agent's questions in the user's place at their click, as the chat's card would. */
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { Answer, Question } from '../../contract.ts'
import { on } from '../runtime/services.ts'
import type { Agent, QuestionRequest } from '../runtime/shapes.ts'
import { relay, type Relay } from './relay.ts'

/** A request does not name its call, so it is known by its questions. */
const gistOf = (questions: Pick<Question, 'id' | 'question'>[]): string[][] =>
  questions.map(({ id, question }) => [id, question])

export function watchQuestions(ctx: Context): (agent: Agent, questions: Question[], answers: Answer[]) => boolean {
  const waiting = new Map<QuestionRequest, Relay>()
  on(ctx, 'user-questions/request', (request, next) => {
    if (!request.agent || request.questions.some(({ intent }) => intent)) return next()
    const relayed = relay(request, next)
    waiting.set(request, relayed)
    return relayed.outcome.finally(() => waiting.delete(request))
  })

  return (agent, questions, answers) => {
    for (const [request, relayed] of waiting) {
      const isTheOne = request.agent === agent && isDeepStrictEqual(gistOf(request.questions), gistOf(questions))
      if (isTheOne && relayed.answer(() => ({ answers }))) return true
    }
    return false
  }
}
