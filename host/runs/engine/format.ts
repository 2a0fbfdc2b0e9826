/** This file describes a run as it is stored: format 4. */
import * as v from 'valibot'
import { lineComment } from '../../contract/comments.ts'
import { ownPhase, runRef } from '../../contract/progress.ts'
import { modelChoice, reviewRef } from '../../contract/requests.ts'
import { HALTS } from '../../dsh/port.ts'
import { changes, failure, progress, queued, setup, summaries, told } from '../../storage/setup.ts'
import { checkRecord, finalCheckRecord } from '../model/check-record.ts'
import { storedCommit } from '../model/commits.ts'
import type { Run } from '../model/run.ts'
import { attemptCheckpoints, storedUndo, unrestoredRepositories } from '../model/spans.ts'
import { testsRecord } from '../model/tests-record.ts'

export const FORMAT = 4

const handoff = v.object({
  state: v.picklist(['starting', 'stalled', 'uncertain', 'delivered']),
  text: v.string(),
  planAt: v.tuple([v.number(), v.number()]),
  wordsAt: v.optional(v.array(v.tuple([v.number(), v.number()]))),
  phase: v.optional(ownPhase),
  brief: v.optional(v.string()),
  background: v.optional(v.string()),
  failure: v.optional(failure),
  claim: v.optional(v.object({ words: v.string(), queued })),
})

const usage = v.object({
  models: v.array(
    v.object({ provider: v.string(), model: v.string(), input: v.number(), cached: v.number(), output: v.number() }),
  ),
  unreported: v.number(),
})

const stall = v.variant('nudge', [
  v.object({ nudge: v.literal('outage'), at: v.number() }),
  v.object({ nudge: v.literal('report') }),
])

const observation = v.object({
  progress: v.object({ ...progress.entries, worked: v.object({ ms: v.number(), since: v.nullable(v.number()) }) }),
  running: v.boolean(),
  stale: v.optional(v.boolean()),
  endedWell: v.boolean(),
  stopped: v.optional(v.boolean()),
  halt: v.optional(v.picklist(HALTS)),
  stall: v.optional(stall),
  closed: v.boolean(),
  model: v.optional(modelChoice),
  movedTo: v.optional(v.string()),
  told: v.array(v.object({ ...told.entries, later: v.optional(v.boolean()) })),
  usage: v.optional(v.object({ ...usage.entries, delegated: v.boolean() })),
  changes: v.optional(changes),
})

const attempt = v.object({
  position: v.number(),
  number: v.number(),
  version: v.optional(v.number()),
  sessionId: v.string(),
  directory: v.optional(v.string()),
  model: v.optional(modelChoice),
  modelName: v.optional(v.string()),
  note: v.string(),
  unticked: v.optional(v.array(v.string())),
  request: v.optional(v.string()),
  handoff: v.optional(handoff),
  hasGoal: v.optional(v.boolean()),
  owesRelease: v.optional(v.boolean()),
  marked: v.optional(v.boolean()),
  acknowledged: v.optional(v.boolean()),
  check: v.optional(checkRecord),
  owesCheck: v.optional(v.picklist(['due', 'paused'])),
  finalCheck: v.optional(finalCheckRecord),
  tests: v.optional(testsRecord),
  summaries: v.optional(summaries),
  seen: v.optional(observation),
  checkpoints: v.optional(attemptCheckpoints),
  undone: v.optional(v.boolean()),
  leftAlone: v.optional(v.array(v.string())),
  superseded: v.optional(v.boolean()),
  subagents: v.optional(usage),
})

const edit = v.object({
  at: v.number(),
  source: v.picklist(['tab', 'file']),
  started: v.number(),
  replaced: v.object({
    plan: v.string(),
    division: v.unwrap(setup.entries.division),
    ...v.pick(setup, ['checks', 'pauseAfter']).entries,
  }),
})

const outcome = v.object({
  restored: v.number(),
  deleted: v.number(),
  left: v.array(v.string()),
  repositories: v.optional(unrestoredRepositories),
})

const redo = v.object({
  position: v.number(),
  model: modelChoice,
  note: v.string(),
  check: v.optional(v.string()),
  unticked: v.optional(v.array(v.string())),
  isDue: v.boolean(),
})

export interface StoredRun {
  run: Run
  /** This is when the record was last written, in ms. */
  savedAt: number
}

export const storedRun: v.GenericSchema<unknown, StoredRun> = v.object({
  savedAt: v.number(),
  run: v.object({
    ref: runRef,
    review: reviewRef,
    deliveryId: v.string(),
    title: v.string(),
    plan: v.string(),
    revised: v.boolean(),
    route: v.picklist(['in-place', 'compact', 'fresh']),
    setup,
    edits: v.optional(v.array(edit)),
    fixes: v.optional(v.array(v.object({ title: v.string(), comments: v.array(lineComment), check: v.string() }))),
    comments: v.optional(v.array(lineComment)),
    knownFile: v.optional(v.union([v.object({ plan: v.string() }), v.object({ failure })])),
    attempts: v.array(attempt),
    automatic: v.picklist(['on', 'off', 'paused']),
    finished: v.boolean(),
    endedAt: v.optional(v.number()),
    undos: v.optional(v.array(storedUndo)),
    pastUndos: v.optional(v.array(storedUndo)),
    undoing: v.optional(v.object({ ...storedUndo.entries, failure: v.optional(failure) })),
    lastUndo: v.optional(v.union([v.object({ outcome }), v.object({ failure })])),
    redo: v.optional(redo),
    commits: v.optional(v.array(storedCommit)),
    assessments: v.array(v.object({ deliveryId: v.string(), question: v.string() })),
  }),
})
