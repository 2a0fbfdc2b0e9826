/**
 * This file describes what the user chose to guard a run with: its checks, its pauses, a stronger model and a token
 * limit.
 */
import { countChars, LIMITS, type Safeguards } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'

/** A shell takes a carriage return for part of the command. */
export function cleanCheck(typed: string): string {
  const check = typed.replace(/\r\n?/g, '\n').trim()
  const actual = countChars(check)
  if (actual > LIMITS.checkChars) throw new Refusal('check-too-long', { limit: LIMITS.checkChars, actual })
  if (check.includes('\0')) throw new Refusal('bad-request', { detail: 'check: a command cannot hold a NUL character' })
  return check
}

/** Normalizes the safeguards of a run with `count` phases, so that wishes that mean the same are stored the same. */
export function safeguardsOf(
  { checks, pauseAfter = [], strongerModel, tokenLimit }: Safeguards,
  count: number,
): Safeguards {
  if (checks && checks.length !== count)
    throw new Refusal('bad-request', { detail: `checks: expected ${count}, one for each session, with '' for none` })
  if (pauseAfter.some(position => position >= count))
    throw new Refusal('bad-request', { detail: 'pauseAfter: no such phase' })
  const cleaned = checks?.map(cleanCheck)
  return {
    checks: cleaned?.some(Boolean) ? cleaned : undefined,
    pauseAfter: pauseAfter.length > 0 ? [...new Set(pauseAfter)].toSorted((a, b) => a - b) : undefined,
    strongerModel,
    tokenLimit,
  }
}
