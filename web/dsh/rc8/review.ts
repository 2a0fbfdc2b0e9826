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

/** Answers as the card's own discuss button does. */
export async function dismissReview(snapshot: Snapshot) {
  const error = { code: 'cancelled', message: 'the user went back to editing', details: {} }
  const receipt = await waitingReview(snapshot)?.respond({ ok: false, error })
  if (receipt && !receipt.accepted) throw new Error(receipt.reason)
}
