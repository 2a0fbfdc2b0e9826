/** How format 2 recorded a run. Each record waits here until its planner's log is next read, which has the rest. */
import * as v from 'valibot'
import type { Failure, RunRef } from '../contract.ts'
import { modelChoice } from '../contract/requests.ts'
import type { Table } from '../dsh/port.ts'
import { Records } from './records.ts'
import { changes, progress, setup, summaries, told } from './setup.ts'

const executor = v.object({
  position: v.number(),
  attempt: v.number(),
  sessionId: v.string(),
  model: v.optional(modelChoice),
  modelName: v.optional(v.string()),
  note: v.string(),
  marked: v.optional(v.boolean()),
  summaries,
  seen: v.optional(v.object({ progress, changes, told: v.array(told) })),
})
export type Executor = v.InferOutput<typeof executor>

const run = v.object({
  /** Absent for a run in place, and for one that began in format 1. */
  setup: v.optional(setup),
  executors: v.array(executor),
  automatic: v.optional(v.boolean()),
  ended: v.optional(v.boolean()),
  finishedAt: v.optional(v.number()),
})
export type OlderRun = v.InferOutput<typeof run>

const keyOf = ({ sessionId, planSeq, number }: RunRef): string => `${sessionId}#${planSeq}#${number}`

export class OlderRuns {
  readonly #records: Records<OlderRun>

  constructor(table: Table, warn: (message: string) => void) {
    this.#records = new Records('runs', table, run, warn, 2)
  }

  get damage(): Failure | null {
    return this.#records.damage ?? null
  }

  get(ref: RunRef): OlderRun | undefined {
    return this.#records.get(keyOf(ref))
  }

  refs(): RunRef[] {
    return this.#records.all().map(([key]) => {
      const [number, planSeq, ...sessionId] = key.split('#').toReversed()
      return { sessionId: sessionId.toReversed().join('#'), planSeq: Number(planSeq), number: Number(number) }
    })
  }

  async discard(ref: RunRef): Promise<void> {
    if (this.get(ref)) await this.#records.delete(keyOf(ref))
  }
}
