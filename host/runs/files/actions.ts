/** Knows which commands and edits are under way, in every session. */
import type { Action } from '../../dsh/port.ts'

export interface SessionAction extends Action {
  /** This is the top-level session, also for a subagent's action. */
  sessionId: string
}

export class Actions {
  readonly #underWay = new Set<SessionAction>()
  readonly #recordings = new Map<string, Set<SessionAction>>()

  begin(action: SessionAction): void {
    this.#underWay.add(action)
    for (const recording of this.#recordings.values()) recording.add(action)
  }

  end(action: SessionAction): void {
    this.#underWay.delete(action)
  }

  isActing(sessionId: string): boolean {
    return [...this.#underWay].some(action => action.sessionId === sessionId)
  }

  /** Starts to collect the actions that are under way, and those that begin from now on. */
  record(key: string): void {
    this.#recordings.set(key, new Set(this.#underWay))
  }

  /** Returns what has been collected so far, or nothing if no recording is going on. */
  recorded(key: string): SessionAction[] | undefined {
    const recording = this.#recordings.get(key)
    return recording && [...recording]
  }

  forget(key: string): void {
    this.#recordings.delete(key)
  }
}
