/** Holds every run in memory, and each in a file of its own. Only the engine writes to it. */
import { type Failure, LIMITS, type RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Dsh, Table } from '../../dsh/port.ts'
import { Locks } from '../../locks.ts'
import { sha256 } from '../../hash.ts'
import { Records } from '../../storage/records.ts'
import { apply } from '../model/apply.ts'
import { isSame } from '../model/changing.ts'
import type { RunEvent } from '../model/events.ts'
import { type Attempt, isOver, type Run } from '../model/run.ts'
import { FORMAT, type StoredRun, storedRun } from './format.ts'

const DAY_MS = 86_400_000

/** The key names a file, so the session's id is hashed. */
export const runKey = ({ sessionId, planSeq, number }: RunRef): string =>
  `${sha256(sessionId).slice(0, 32)}-${planSeq}-${number}`

/**
 * Picks the part of an attempt whose change is worth a write. During a turn, that is only what would be lost if the log
 * were deleted.
 */
function gistOf({ seen, ...attempt }: Attempt): unknown {
  return [attempt, seen?.running ? [seen.progress.report, seen.told, seen.model] : seen]
}

/** These events change only what is never stored. */
const UNSTORED = new Set<RunEvent['type']>([
  'hindered',
  'unhindered',
  'present',
  'checkouts-gone',
  'file-read',
  'editing',
])

function isWorthSaving(before: Run | undefined, after: Run, { type }: RunEvent): boolean {
  if (!before || type !== 'observed') return !UNSTORED.has(type)
  return after.attempts.some((attempt, index) => {
    const earlier = before.attempts[index]!
    return attempt !== earlier && !isSame(gistOf(attempt), gistOf(earlier))
  })
}

/** A reader is what a feature may do with the store. */
export type RunReader = Pick<
  RunStore,
  'get' | 'has' | 'list' | 'in' | 'damage' | 'anyDamage' | 'damageOf' | 'areAllRead'
>

export class RunStore {
  readonly #records: Records<StoredRun>
  readonly #damagedFiles: Table['damagedFiles']
  readonly #runs = new Map<string, Run>()
  readonly #unsaved = new Set<string>()
  readonly #writing = new Locks()
  readonly #warn: (message: string) => void
  readonly #onChange: (ref: RunRef) => void
  #onDiscard: ((run: Run) => void) | undefined

  constructor(table: Table, { warn, glance }: Pick<Dsh, 'warn' | 'glance'>, onChange: (ref: RunRef) => void) {
    this.#records = new Records('runs', table, storedRun, warn, FORMAT)
    this.#damagedFiles = table.damagedFiles
    this.#warn = warn
    this.#onChange = onChange
    for (const [key, { run }] of this.#records.all()) {
      const atWork = run.attempts.map(({ sessionId }) => sessionId).filter(sessionId => glance(sessionId).atWork)
      this.#runs.set(key, apply(run, { type: 'restarted', atWork }))
    }
  }

  get damage(): Failure | null {
    return this.#records.damage ?? null
  }

  /** This failure says why some run may be missing from `list`. */
  get anyDamage(): Failure | null {
    const [file] = this.#damagedFiles?.values() ?? []
    return file ? { code: 'storage-damaged', detail: file } : this.damage
  }

  get areAllRead(): boolean {
    return this.#records.areAllRead
  }

  onDiscard(listener: (run: Run) => void): void {
    this.#onDiscard = listener
  }

  /** Says why this run's record cannot be read, if there may be one. */
  damageOf(ref: RunRef): Failure | null {
    const key = runKey(ref)
    if (!this.#records.isUnreadable(key)) return this.damage
    const file = this.#damagedFiles?.get(key)
    return file ? { code: 'storage-damaged', detail: file } : { code: 'record-unreadable', detail: `runs.${key}` }
  }

  get(ref: RunRef): Run | undefined {
    return this.#runs.get(runKey(ref))
  }

  readonly has = (ref: RunRef): boolean => this.#runs.has(runKey(ref))

  list(): Run[] {
    return [...this.#runs.values()]
  }

  /** Returns the runs that have an attempt in this session. */
  in(sessionId: string): Run[] {
    return this.list().filter(({ attempts }) => attempts.some(attempt => attempt.sessionId === sessionId))
  }

  /** Applies a fact, which the next `save` writes. Returns whether it was news. */
  note(ref: RunRef, event: RunEvent): boolean {
    const before = this.get(ref)
    const after = event.type === 'adopted' ? event.run : before && apply(before, event)
    if (!after || after === before) return false
    if (isWorthSaving(before, after, event)) this.#unsaved.add(runKey(ref))
    this.#set(after)
    return true
  }

  /** Writes a decision, and applies it only if that succeeds. */
  commit(ref: RunRef, event: RunEvent): Promise<Run> {
    const draft = event.type === 'ordered' ? event.draft : undefined
    return this.#writing.hold(runKey(ref), async () => {
      const before = draft ?? this.get(ref)
      if (!before) throw new Refusal('run-not-found')
      await this.#write(apply(before, event))
      // More may have been noted during the write.
      return this.#set(apply(draft ?? this.get(ref) ?? before, event))
    })
  }

  /** Writes what has been noted. */
  save(ref: RunRef): Promise<void> {
    const key = runKey(ref)
    return this.#writing.hold(key, async () => {
      if (this.#unsaved.has(key)) await this.#write(this.#runs.get(key)!)
    })
  }

  /** The run is gone even if its file stays, in which case the next start drops it again. */
  discard(ref: RunRef): Promise<void> {
    const key = runKey(ref)
    return this.#writing.hold(key, async () => {
      const run = this.#runs.get(key)
      this.#runs.delete(key)
      this.#unsaved.delete(key)
      this.#onChange(ref)
      await this.#records.delete(key).catch((error: unknown) => this.#warn(`could not drop a run: ${String(error)}`))
      if (run) this.#onDiscard?.(run)
    })
  }

  /** Drops the oldest runs that are over, and the abandoned ones. A run in mid-hand-off or mid-undo always stays. */
  async evict(): Promise<void> {
    const abandonedBefore = Date.now() - LIMITS.abandonedRunDays * DAY_MS
    const resting = this.#records
      .all()
      .filter(
        ([key, { run }]) =>
          !this.#unsaved.has(key) &&
          !run.undoing &&
          run.attempts.every(({ handoff }) => !handoff || handoff.state === 'stalled'),
      )
    const { over = [], open = [] } = Object.groupBy(
      resting.map(([, stored]) => stored),
      ({ run }) => (isOver(run) ? 'over' : 'open'),
    )
    const surplus = over.toSorted((a, b) => b.savedAt - a.savedAt).slice(LIMITS.finishedRuns)
    const abandoned = open.filter(({ savedAt }) => savedAt < abandonedBefore)
    await Promise.all([...surplus, ...abandoned].map(({ run }) => this.discard(run.ref)))
  }

  drain(): Promise<void> {
    return this.#writing.allFree()
  }

  #set(run: Run): Run {
    this.#runs.set(runKey(run.ref), run)
    this.#onChange(run.ref)
    return run
  }

  async #write({
    trouble: _trouble,
    changedFile: _file,
    editors: _editors,
    presence: _presence,
    activity: _activity,
    goneCheckouts: _gone,
    ...run
  }: Run): Promise<void> {
    const key = runKey(run.ref)
    const before = this.#records.get(key)?.run
    const wasUnsaved = this.#unsaved.delete(key)
    try {
      await this.#records.put(key, { run, savedAt: Date.now() })
    } catch (error) {
      if (wasUnsaved) this.#unsaved.add(key)
      throw error
    }
    if (isOver(run) && !(before && isOver(before))) void this.evict()
  }
}
