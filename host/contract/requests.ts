import * as v from 'valibot'
import { LIMITS } from './limits.ts'

export const name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(4096))

const hash = v.pipe(v.string(), v.toLowerCase(), v.regex(/^[0-9a-f]{64}$/))

/** A review's identity. The hash is the SHA-256 of the plan's UTF-8 bytes, in hex. */
export const reviewRef = v.object({
  sessionId: name,
  callId: name,
  planHash: hash,
})
export type ReviewRef = v.InferOutput<typeof reviewRef>

/** No `effort` means the provider's default. */
export const modelChoice = v.object({ provider: name, model: name, effort: v.optional(name) })
export type ModelChoice = v.InferOutput<typeof modelChoice>

const compactionMode = v.picklist(['instant', 'summary'])

/** The switches of a fresh start that Settings has too. The others are about one plan's messages. */
const switches = v.object({
  unlimitedBudget: v.optional(v.boolean()),
  includeRuntimeContext: v.optional(v.boolean()),
  includeInstructions: v.optional(v.boolean()),
})

/** What "Use these choices next time" keeps. Whatever the user did not choose is absent or null. */
export const choices = v.object({
  model: modelChoice,
  preset: v.nullable(name),
  compactionMode: v.optional(compactionMode),
  switches: v.optional(switches),
  /** The one that the review card offers. Absent: in place. */
  route: v.optional(v.picklist(['in-place', 'compact', 'fresh'])),
})
export type Choices = v.InferOutput<typeof choices>

/** The language of our own words in a message to the executor. */
export const language = v.optional(v.picklist(['en', 'zh']), 'en')
export type Language = v.InferOutput<typeof language>

/** The hash of the stored revision to use in place of the planner's text. */
const revision = v.optional(hash)

/** Made up by the browser, so that a `cancel` that overtakes its `execute` still finds it. */
const requestId = v.optional(name)

const note = v.optional(v.string(), '')

/** What shapes the first message. An absent field takes the planner's value or the saved setting. */
const freshOptions = v.object({
  preset: v.optional(name),
  /** The id of one of `DialogData.permissions`. */
  permission: v.optional(name),
  ...switches.entries,
  includeImages: v.optional(v.boolean()),
  includeSkills: v.optional(v.boolean()),
  /** Ids of the ticked `Preview.earlier` items. */
  earlier: v.optional(v.array(name)),
})
export type FreshOptions = v.InferOutput<typeof freshOptions>

const instant = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(8.64e15))

export const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

/** To run phase by phase: for each session, its indices into `PhaseOffer.found`. All ascend. */
export const phases = v.optional(v.array(v.pipe(v.array(index), v.nonEmpty())))

export const tokenLimit = v.pipe(index, v.minValue(1))

/** The lines of headings at which the user starts a phase that was not found. `phases` counts them in. */
export const starts = v.optional(v.array(index))

/** Ids from `start.try`. The executor is told of those that failed, if they were of its check and of these files. */
export const trials = v.optional(v.array(name))

export const safeguards = v.object({
  /** For each session, the command that must pass before its work counts as done, or ''. Absent: no checks. */
  checks: v.optional(v.array(v.string())),
  /** The positions after which even an automatic run waits for the user. */
  pauseAfter: v.optional(v.array(index)),
  /** For one more attempt at a phase whose check keeps failing. */
  strongerModel: v.optional(modelChoice),
  /** Once the run has used more tokens, no executor or subagent makes another request. */
  tokenLimit: v.optional(tokenLimit),
})
export type Safeguards = v.InferOutput<typeof safeguards>

const run = {
  review: reviewRef,
  revision,
  /** The sender knows of no edit. If there is one, the request is refused instead of running the original. */
  unedited: v.optional(v.boolean()),
  /**
   * The sender knows of no change to the plan's file. If there is one, the request is refused too. A script that says
   * neither gets the text that it named, and a warning.
   */
  fileUnchanged: v.optional(v.boolean()),
  requestId,
  /** Absent: the session's current model. */
  model: v.optional(modelChoice),
  note,
  language,
  remember: v.optional(choices),
  trials,
}

const execute = v.variant('route', [
  v.object({ ...run, route: v.literal('in-place'), checks: safeguards.entries.checks }),
  v.object({
    ...run,
    route: v.literal('compact'),
    mode: compactionMode,
    checks: safeguards.entries.checks,
    /** If the history cannot be made shorter, the plan runs in place instead of being refused. */
    orInPlace: v.optional(v.boolean()),
  }),
  v.object({
    ...run,
    route: v.literal('fresh'),
    options: v.optional(freshOptions, {}),
    phases,
    starts,
    ...safeguards.entries,
    automatic: v.optional(v.boolean()),
    /** From the `Preview` on screen. Absent for "Approve in new session", which shows none. */
    shown: v.optional(v.object({ digest: name, at: instant })),
  }),
])
export type ExecuteRequest = v.InferOutput<typeof execute>

const preview = v.object({
  review: reviewRef,
  revision,
  options: v.optional(freshOptions, {}),
  note,
  language,
  phases,
  starts,
  ...safeguards.entries,
  automatic: v.optional(v.boolean()),
  trials,
  /** Which of `phases` to show the first message of. A later one lacks the notes that are yet to be written. */
  position: v.optional(index),
})
export type PreviewRequest = v.InferOutput<typeof preview>

const amend = v.object({ review: reviewRef, revision, note, model: v.optional(modelChoice), language })
export type AmendRequest = v.InferOutput<typeof amend>

export const settingsChange = v.partial(
  v.strictObject({
    brainstorming: v.boolean(),
    unlimitedBudget: v.boolean(),
    includeInstructions: v.boolean(),
    includeRuntimeContext: v.boolean(),
    pausedGoal: v.boolean(),
    oneClick: v.boolean(),
    keepPlan: v.boolean(),
    checkpoints: v.boolean(),
    checkMinutes: v.pipe(v.number(), v.gtValue(0), v.maxValue(LIMITS.checkMinutes)),
    compactionMode,
  }),
)

const ofSession = v.object({ sessionId: name })
const ofReview = v.object({ review: reviewRef })

export const planRequests = {
  'status': ofSession,
  'dialog': ofSession,
  'estimate': v.object({ review: reviewRef, revision, preset: v.optional(name) }),
  'preview': preview,
  'image': v.object({ sessionId: name, imageId: name }),
  'choose': ofReview,
  'execute': execute,
  'cancel': v.object({ review: reviewRef, requestId }),
  'wait': ofSession,
  'retry': ofReview,
  'amend': amend,
  'release': ofSession,
  'language': v.object({ language }),
  'settings': v.object({}),
  'settings.update': settingsChange,
  'settings.forget': v.object({ directory: name }),
}
