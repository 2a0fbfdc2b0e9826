import type { ReviewRef } from '../../host/contract.ts'

/** Some providers give every call the same id, so the text counts too. */
export const sameReview = (a: ReviewRef, b: ReviewRef) => a.callId === b.callId && a.planHash === b.planHash

/** Names a plan in a storage key. */
export const pathOf = ({ sessionId, callId, planHash }: ReviewRef) => `${sessionId}/${callId}/${planHash}`
