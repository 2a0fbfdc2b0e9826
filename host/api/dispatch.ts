/** The boundary with the browser: nothing passes unvalidated, and nothing is thrown back. */
import * as v from 'valibot'
import { type Endpoint, LIMITS, type Reply, type ResultOf } from '../contract.ts'
import { changesRequests } from '../contract/changes.ts'
import { commentRequests } from '../contract/comments.ts'
import { checkRequests } from '../contract/checks.ts'
import { commitRequests } from '../contract/commits.ts'
import { compactionRequests } from '../contract/compaction.ts'
import { plansRequests } from '../contract/plans.ts'
import { editRequests } from '../contract/edits.ts'
import { failureOf, Refusal } from '../contract/refusal.ts'
import { planRequests } from '../contract/requests.ts'
import { revisionRequests } from '../contract/revision.ts'
import { runRequests } from '../contract/runs.ts'
import { trialRequests } from '../contract/trials.ts'
import { undoRequests } from '../contract/undo.ts'

export const SCHEMAS = {
  ...planRequests,
  ...compactionRequests,
  ...revisionRequests,
  ...runRequests,
  ...editRequests,
  ...checkRequests,
  ...trialRequests,
  ...changesRequests,
  ...commentRequests,
  ...undoRequests,
  ...commitRequests,
  ...plansRequests,
}

/** `dropped` is aborted if the sender stops waiting. Most work goes on all the same. */
export type Handlers<Some extends Endpoint> = {
  [E in Some]: (request: v.InferOutput<(typeof SCHEMAS)[E]>, dropped?: AbortSignal) => Promise<ResultOf<E>>
}

export function dispatcher(
  handlers: Handlers<Endpoint>,
  warn: (message: string) => void,
): (endpoint: string, payload: unknown, dropped?: AbortSignal) => Promise<Reply<unknown>> {
  return async (endpoint, payload, dropped) => {
    try {
      if (!Object.hasOwn(SCHEMAS, endpoint)) throw new Refusal('bad-request', { detail: 'unknown endpoint' })
      const actual = Buffer.byteLength(JSON.stringify(payload ?? null))
      if (actual > LIMITS.payloadBytes) throw new Refusal('payload-too-large', { limit: LIMITS.payloadBytes, actual })
      const parsed = v.safeParse(SCHEMAS[endpoint as Endpoint], payload, { abortEarly: true })
      if (!parsed.success) {
        const [issue] = parsed.issues
        throw new Refusal('bad-request', { detail: `${v.getDotPath(issue) ?? 'payload'}: ${issue.message}` })
      }
      return { ok: true, value: await handlers[endpoint as Endpoint](parsed.output as never, dropped) }
    } catch (error) {
      if (!(error instanceof Refusal))
        warn(`${endpoint} failed: ${error instanceof Error ? error.stack : String(error)}`)
      return { ok: false, failure: failureOf(error) }
    }
  }
}
