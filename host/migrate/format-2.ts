/**
 * How format 2 recorded a run: one record for its executors, and a receipt for each hand-off. Format 1 had only the
 * receipt of a plan's first hand-off, which is a valid one of format 2.
 */
import * as v from 'valibot'
import type { RunRef } from '../contract.ts'
import { ownPhase } from '../contract/progress.ts'
import { modelChoice, reviewRef } from '../contract/requests.ts'
import { changes, failure, progress, queued, sessionChoices, setup, summaries, told } from '../storage/setup.ts'

const version = v.picklist([1, 2])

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

export const olderRun = v.object({
  version,
  /** Absent for a run in place, and for one that began in format 1. */
  setup: v.optional(setup),
  executors: v.array(executor),
  automatic: v.optional(v.boolean()),
  ended: v.optional(v.boolean()),
  finishedAt: v.optional(v.number()),
})
export type OlderRun = v.InferOutput<typeof olderRun>

const order = v.object({
  ...sessionChoices,
  title: v.string(),
  deliveryId: v.string(),
  text: v.string(),
  planAt: v.tuple([v.number(), v.number()]),
  phase: v.optional(ownPhase),
  /** With a plan's first hand-off in format 2. */
  run: v.optional(v.object({ setup, automatic: v.boolean() })),
  revised: v.optional(v.boolean()),
  queued,
  words: v.string(),
})

const shared = {
  version,
  review: reviewRef,
  planSeq: v.number(),
  /** Absent for a plan's first hand-off. */
  place: v.optional(v.object({ number: v.number(), position: v.number(), attempt: v.number() })),
  request: v.string(),
  targetId: v.string(),
}

const unfinished = v.object({
  ...shared,
  state: v.picklist(['starting', 'stalled', 'uncertain']),
  order,
  failure: v.optional(failure),
})
export type Unfinished = v.InferOutput<typeof unfinished>

export const receipt = v.variant('state', [
  unfinished,
  v.object({ ...shared, state: v.literal('done'), doneAt: v.number() }),
])
export type Receipt = v.InferOutput<typeof receipt>

/** A key is `planner#planSeq`, then `#number` but for a first hand-off, and in a receipt `#position#attempt`. */
export function runOfKey(key: string): RunRef | undefined {
  const [, sessionId, planSeq, number = '0'] = /^(.+?)#(\d+)(?:#(\d+)(?:#\d+#\d+)?)?$/.exec(key) ?? []
  return sessionId === undefined ? undefined : { sessionId, planSeq: Number(planSeq), number: Number(number) }
}
