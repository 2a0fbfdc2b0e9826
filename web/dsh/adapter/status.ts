import type { ClientContext, Observable } from '../port.ts'

interface PendingInteraction {
  kind: string
  key: string
  questions?: readonly { intent?: { callId?: string } }[]
  dismiss(): Promise<void>
}

export type Statuses = ReadonlyMap<string, { running?: boolean; pendingInteraction?: PendingInteraction }>

/** The table began as a member of `uiSession`. Later it is a service of its own, and reading the member throws. */
export function statusesOf(ctx: ClientContext): Statuses {
  const table = ctx.get('uiSession.sessionStatus') ?? (ctx.get('uiSession') as { sessionStatus: unknown }).sessionStatus
  return (table as Observable<Statuses>).getSnapshot()
}

/**
 * Another plugin can ask for a review too. Only `exit_plan_mode` names a call, and only those plans are ours to run.
 */
export function waitingReview(statuses: Statuses, sessionId: string) {
  const pending = statuses.get(sessionId)?.pendingInteraction
  return pending?.kind === 'plan-review' && pending.questions?.[0]?.intent?.callId !== undefined ? pending : undefined
}
