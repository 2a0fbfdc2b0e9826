import type { Usage } from '../contract.ts'
import type { Services } from '../services.ts'
import { drive } from './engine/driver.ts'

/** Adds what a subagent has used to the run that its top-level session is carrying out, if there is one. */
export function countSubagent(services: Services, sessionId: string, usage: Usage): void {
  for (const { ref } of services.runs.in(sessionId)) {
    if (services.runs.note(ref, { type: 'delegated', sessionId, usage })) void drive(services, ref)
  }
}
