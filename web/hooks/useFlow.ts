import { createContext, useContext } from 'react'
import { problemOf } from '../failure.ts'
import type { FlowEvent, FlowStore } from '../flow.ts'

export const FlowContext = createContext<FlowStore | null>(null)

export const useFlowStore = () => useContext(FlowContext)!

/** Moves the dialog of this session. `report` is for `catch`: it shows the failure there. */
export function useFlow(sessionId: string) {
  const store = useFlowStore()
  const send = (event: FlowEvent) => store.send(sessionId, event)
  return {
    send,
    open: () => send({ type: 'opened' }),
    close: () => send({ type: 'closed' }),
    report: (error: unknown) => send({ type: 'failed', problem: problemOf(error) }),
  }
}
