import { waitUntil } from '../observable.ts'
import type { Observable } from '../port.ts'

const CARD_GONE_MS = 10_000

/** The part of an rc.8 session snapshot that we read. */
export interface Snapshot {
  running: boolean
  pending: readonly {
    key: string
    payload: { questions?: { intent?: { kind: string } }[] }
    respond(result: object): Promise<{ accepted: boolean; reason?: string }>
  }[]
}

export function waitingReview({ pending }: Snapshot) {
  return pending.find(wait => wait.payload.questions?.[0]?.intent?.kind === 'plan-review')
}

/** Answers as the card's own discuss button does, and resolves once the composer is back. */
export async function dismissReview(session: Observable<Snapshot>) {
  const review = waitingReview(session.getSnapshot())
  if (!review) return
  const error = { code: 'cancelled', message: 'the user went back to editing', details: {} }
  const receipt = await review.respond({ ok: false, error })
  if (!receipt.accepted) throw new Error(receipt.reason)
  await waitUntil(session, snapshot => waitingReview(snapshot)?.key !== review.key, CARD_GONE_MS)
}
