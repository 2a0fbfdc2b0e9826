/** Sits ahead of the browsers in the waterfall through which DSH asks the user, so that either side can answer. */
import type { QuestionRequest } from '../runtime/shapes.ts'

export interface Relay {
  /** This is the first answer, unchanged, be it a browser's or ours. */
  outcome: Promise<unknown>
  isAnswered(): boolean
  /** False if there is an answer already, or the turn was stopped. */
  answer(outcome: () => unknown): boolean
}

export function relay(request: QuestionRequest, next: () => Promise<unknown>): Relay {
  const outcome = Promise.withResolvers<unknown>()
  // `next` takes no arguments, and only the request's signal can close the browsers' cards.
  const cards = new AbortController()
  const open = (request.signal = AbortSignal.any([cards.signal, ...(request.signal ? [request.signal] : [])]))
  let isAnswered = false
  const settle = (result: () => unknown): void => {
    isAnswered = true
    outcome.resolve(result())
  }

  // Once we have answered, the rest of the waterfall rejects with our own abort, which is no news.
  const others = next()
  const passOn = () => isAnswered || settle(() => others)
  others.then(passOn, passOn)
  return {
    outcome: outcome.promise,
    isAnswered: () => isAnswered,
    answer(result) {
      if (isAnswered || open.aborted) return false
      settle(result)
      cards.abort()
      return true
    },
  }
}
