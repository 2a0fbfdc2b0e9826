/** Tells a plan that was touched up from another plan, without keeping its text. */
import { sha256 } from '../hash.ts'

const SAMPLED_LINES = 24

/** Only letters count, so that renumbering, ticking a box or a formatter changes no line. */
function lineHashes(plan: string): Set<string> {
  const lines = plan.split('\n').map(line => line.replace(/\[x\]|\P{L}/giu, ''))
  return new Set(lines.filter(line => line !== '').map(line => sha256(line).slice(0, 8)))
}

export function fingerprintOf(plan: string): string[] {
  return [...lineHashes(plan)].sort().slice(0, SAMPLED_LINES)
}

/** Whether half of the sampled lines are still there. */
export function resembles(plan: string, fingerprint: string[]): boolean {
  const lines = lineHashes(plan)
  return 2 * fingerprint.filter(line => lines.has(line)).length >= fingerprint.length
}
