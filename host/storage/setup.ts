/** The parts of a stored run that hold its setup and what its executors did. */
import * as v from 'valibot'
import { ERROR_CODES, type PartKind } from '../contract.ts'
import { checkResult } from '../contract/check-result.ts'
import { modelChoice } from '../contract/requests.ts'

export const sessionChoices = {
  images: v.array(v.object({ id: v.string(), name: v.nullable(v.string()), attachment: v.unknown() })),
  note: v.string(),
  language: v.picklist(['en', 'zh']),
  location: v.object({ directory: v.string(), project: v.string(), workspaceId: v.nullable(v.string()) }),
  preset: v.nullable(v.string()),
  model: modelChoice,
  permission: v.nullable(v.object({ id: v.string(), sandbox: v.string(), approval: v.string() })),
  pausedGoal: v.boolean(),
}

const heading = v.object({ title: v.string(), line: v.number() })
/** `why` is the plan's reason for leaving it out. With none, the user dropped it. */
const leftOut = v.object({ ...heading.entries, why: v.optional(v.picklist(['done', 'deferred'])) })

export const told = v.object({ text: v.string(), question: v.optional(v.string()), images: v.number() })

/** What the user approved for a whole run: enough to write the first message of any attempt. */
export const setup = v.object({
  ...sessionChoices,
  /** What precedes the plan. */
  opening: v.array(
    v.object({
      kind: v.pipe(
        v.string(),
        v.transform(kind => kind as PartKind),
      ),
      text: v.string(),
    }),
  ),
  /** The user's words from the run that this one repeats or follows up. */
  carried: v.optional(
    v.array(
      v.object({
        ...told.entries,
        from: v.picklist(['note', 'executor', 'assessment']),
        /** Said during a run of this very plan, and so newer than it. */
        afterPlan: v.optional(v.boolean()),
      }),
    ),
  ),
  division: v.optional(v.object({ phases: v.array(v.array(heading)), skipped: v.array(leftOut) })),
  /** The file that the plan was read from or saved to, from `location.directory`. */
  planFile: v.optional(v.string()),
  /** By position: the command that must pass before a report of `done` counts, or '' for none. */
  checks: v.optional(v.array(v.string())),
  /** The commands of `checks` that failed when the user tried them, on the files that the run began with. */
  failedTrials: v.optional(v.array(checkResult)),
  /** The files that the user had left uncommitted when the plan first ran, and how many `more` there were. */
  uncommitted: v.optional(v.object({ paths: v.array(v.string()), more: v.number() })),
  /** The positions after which even an automatic run waits for the user. */
  pauseAfter: v.optional(v.array(v.number())),
  /** For one more attempt at a phase whose check keeps failing. */
  strongerModel: v.optional(modelChoice),
  /** Once the run has used more tokens, nothing more happens by itself. */
  tokenLimit: v.optional(v.number()),
})
export type Setup = v.InferOutput<typeof setup>

export const failure = v.object({ code: v.picklist(ERROR_CODES), detail: v.optional(v.string()) })

export const queued = v.array(v.object({ id: v.string(), text: v.string() }))

const files = {
  files: v.array(v.object({ path: v.string(), added: v.number(), deleted: v.number() })),
  unlisted: v.number(),
}
export const summaries = v.array(v.object({ turn: v.number(), ...files }))
export const changes = v.object({ ...files, fileToolsOnly: v.boolean() })

export const progress = v.object({
  state: v.picklist(['running', 'needs-you', 'done', 'blocked', 'failed']),
  reason: v.nullable(v.picklist(['asking', 'stopped', 'no-report', 'no-work', 'archived', 'interrupted', 'error'])),
  failure: v.nullable(failure),
  startedAt: v.nullable(v.number()),
  endedAt: v.nullable(v.number()),
  todos: v.nullable(v.object({ done: v.number(), total: v.number(), current: v.nullable(v.string()) })),
  report: v.nullable(v.object({ status: v.picklist(['done', 'blocked']), notes: v.string() })),
  answer: v.nullable(v.string()),
})
