import type { Execution } from '../host/contract.ts'
import type { Observable } from './dsh/port.ts'
import type { Problem } from './failure.ts'

/** An execution whose side steps, the browser's included, may have failed. */
export type Started = Omit<Execution, 'warnings'> & { warnings: Problem[] }

/** What the dialog is open on. It also reports on actions that began outside it, such as a Retry in the header. */
export interface DialogState {
  sessionId: string
  problem?: Problem
  started?: Started
}

export interface DialogStore extends Observable<DialogState | null> {
  set(state: DialogState | null): void
}

export function createDialogStore(): DialogStore {
  let state: DialogState | null = null
  const listeners = new Set<() => void>()
  return {
    getSnapshot: () => state,
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    set(next) {
      state = next
      listeners.forEach(listener => listener())
    },
  }
}
