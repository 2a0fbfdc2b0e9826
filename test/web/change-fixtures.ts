import type { OtherRun } from '../../host/contract.ts'

export const other: OtherRun = {
  ref: { sessionId: 'other-planner', planSeq: 3, number: 0 },
  title: 'Rename the settings',
  sessionId: 'other-executor',
}
