/** DSH's logger reaches neither the terminal nor a file, so warnings are kept here for Settings to show. */
import { type HostReport, LIMITS } from '../contract.ts'

let kept: HostReport['warnings'] = []

export function warn(message: string): void {
  kept = [...kept.filter(other => other.message !== message), { at: Date.now(), message }].slice(-LIMITS.warnings)
}

export function warnings(): HostReport['warnings'] {
  return kept
}
