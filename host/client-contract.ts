/** `dsh-great-plan/client-contract`: lets another UI hand a plan to a fresh session. Runs in browsers and in Node. */
import { COMMANDS, readCard } from './contract/cards.ts'
import type { ErrorCode } from './contract/errors.ts'

export interface ReviewIdentity {
  /** The session that wrote the plan, and in which the command must run. */
  sessionId: string
  /** The id of its `exit_plan_mode` call. */
  callId: string
  /** From `hashPlan`. */
  planHash: string
}

export type ExecuteOutcome =
  | { ok: true; sessionId: string }
  /** `sessionId` says where the plan runs, or may run. */
  | { ok: false; code: ErrorCode; sessionId?: string; retryable: boolean }

/** The SHA-256 of the plan's UTF-8 bytes, in hex. In a browser it needs loopback or HTTPS. */
export async function hashPlan(plan: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(plan))
  return Array.from(new Uint8Array(digest), byte => byte.toString(16).padStart(2, '0')).join('')
}

/** The command line that starts this plan in a fresh session, or retries a start that failed. */
export function executeCommand({ sessionId, callId, planHash }: ReviewIdentity, language: 'en' | 'zh' = 'en'): string {
  return [`/${COMMANDS.execute}`, ...[sessionId, callId, planHash, language].map(encodeURIComponent)].join(' ')
}

/** Reads that command's result text. Undefined if DSH ended the command before it answered. */
export function readOutcome(text: string | undefined): ExecuteOutcome | undefined {
  const card = readCard(text)
  if (card?.kind === 'executed') return { ok: true, sessionId: card.sessionId }
  if (card?.kind !== 'failed') return undefined
  const { code, sessionId, retryable = false } = card.failure
  return { ok: false, code, sessionId, retryable }
}
