/** The dialog's states, and the events that move it. It also reports on actions that began outside it. */
import type { Execution } from '../host/contract.ts'
import type { Problem } from './failure.ts'
import { createStore } from './store.ts'

/** A view of a plan that can still be executed. `Decision` draws each. */
export type StepName = 'options' | 'edit' | 'fresh'

/** An execution whose side steps, the browser's included, may have failed. */
export type Started = Omit<Execution, 'warnings'> & { warnings: Problem[] }

export type Flow =
  | { state: 'closed' }
  | { state: 'open'; sessionId: string; step: StepName; problem?: Problem }
  /** The plan runs, and the dialog stays only to show the warnings. */
  | { state: 'warning'; sessionId: string; started: Started }

export type FlowEvent =
  | { type: 'opened' | 'closed' | 'run-requested' }
  | { type: 'stepped'; step: StepName }
  | { type: 'run-started'; started: Started }
  /** A `quiet` failure is shown in a dialog that is open, but is not worth opening one. */
  | { type: 'failed'; problem: Problem; quiet?: boolean }

export const CLOSED: Flow = { state: 'closed' }

export const isOpenOn = (flow: Flow, sessionId: string) => flow.state !== 'closed' && flow.sessionId === sessionId

/** The state after something happened to the plan of `sessionId`. */
export function advance(flow: Flow, sessionId: string, event: FlowEvent): Flow {
  const here = isOpenOn(flow, sessionId)
  const open = { state: 'open', sessionId, step: here && flow.state === 'open' ? flow.step : 'options' } as const
  switch (event.type) {
    case 'opened':
      return open
    case 'closed':
      return here ? CLOSED : flow
    case 'stepped':
      return { ...open, step: event.step }
    case 'run-requested':
      return here ? open : flow
    case 'run-started':
      if (event.started.warnings.length > 0) return { state: 'warning', sessionId, started: event.started }
      return here ? CLOSED : flow
    case 'failed':
      return here || !event.quiet ? { ...open, problem: event.problem } : flow
  }
}

/** The state once DSH answers again. */
export function reconnected(flow: Flow): Flow {
  return flow.state === 'open' && flow.problem?.code === 'unreachable' ? { ...flow, problem: undefined } : flow
}

export function createFlowStore() {
  const { update, ...store } = createStore(CLOSED)
  return {
    ...store,
    send: (sessionId: string, event: FlowEvent) => update(flow => advance(flow, sessionId, event)),
    reconnected: () => update(reconnected),
  }
}

export type FlowStore = ReturnType<typeof createFlowStore>
