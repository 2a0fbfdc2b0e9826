import type { CheckProposal } from './check-proposal.ts'
import type { Failure } from './errors.ts'
import type { Estimate } from './estimate.ts'
import type { Choices, ModelChoice, ReviewRef } from './requests.ts'
import type { Revising } from './revision.ts'
import type { Cursor, OtherRun, PhaseOffer, SessionRun } from './progress.ts'
import type { Settings } from './settings.ts'

export interface PlanResults {
  /** Cheap. Ask when a session opens, and again when its review, turn or cards change. */
  'status': Status
  /** The session's latest plan and all there is to choose from. Fails with `no-plan`. */
  'dialog': DialogData
  'estimate': Estimate
  'preview': Preview
  /** One of `Preview.images`; `data` is base64. */
  'image': { mediaType: string; data: string }
  /** Makes `PlanStatus.otherPlan` the session's latest. `execute` does so too, when it names that plan. */
  'choose': null
  /** Answers once the executor has the plan. Repeating a request gives the same result. */
  'execute': Execution
  /** Cancels a running compaction; its `execute` then fails with `compaction-cancelled`. */
  'cancel': { cancelled: boolean }
  /** After a reload: answers as the request under way does, or with null if none is or it only compacts. */
  'wait': Execution | null
  /** Continues a `stalled` or `uncertain` hand-off. */
  'retry': Execution
  /** Gives a plan that runs in its own session what it started without. A repeat sends nothing. */
  'amend': null
  /** Stops keeping the plan in this session's context. */
  'release': Status
  /** Has the commands described in the page's language. They are in English until then. */
  'language': null
  'settings': SettingsPage
  /** To reset a setting, send its default. */
  'settings.update': SettingsPage
  'settings.forget': SettingsPage
}

export type Route = 'in-place' | 'compact' | 'fresh'

/** How far a request has got. */
export type Stage = 'compacting' | 'starting'

export type Standing =
  /** The native card is waiting for an answer. */
  | { state: 'pending' }
  /** Dismissed, sent back or interrupted, and never run. Nothing can start while `turnRunning`. */
  | { state: 'reopenable'; turnRunning: boolean }
  /** A request is under way; `wait` gives its result. */
  | { state: 'working'; stage: Stage }
  /** Approved but not started. */
  | { state: 'stalled'; failure: Failure }
  /** The first message may have reached `sessionId`. Retry looks there again, and sends only if it is surely absent. */
  | { state: 'uncertain'; sessionId: string }
  /** `sessionId` is where: the planner itself, or a fresh session. */
  | { state: 'executed'; sessionId: string }

export type Origin = { kind: 'review' } | { kind: 'answer' } | { kind: 'file'; path: string }

export interface PlanStatus {
  review: ReviewRef
  title: string
  origin: Origin
  standing: Standing
  /** The versions of this plan before this one, oldest first. None of them has run. */
  earlierDrafts: ReviewRef[]
  /**
   * What the user can choose instead: a submitted plan that has not run, or an answer after it that looks like a plan.
   */
  otherPlan?: Pick<PlanStatus, 'review' | 'title' | 'origin'>
  /** The model, by its name, that Retry or "Approve in new session" would start. Absent if neither applies. */
  startsOn?: { name: string; effort?: string }
  /** The note that the plan ran with, if it has run and had one. */
  sentNote?: string
  /** The same for every version of one plan in a session. */
  lineage: string
  /** The user's edit, by its hash, and how many comments are unsent. Absent if there is surely neither. */
  waiting?: { revision?: string; comments: number; unreadable?: true }
  /** The model that DSH's own Approve runs on. It is given while the review waits, and once that Approve has won. */
  approveRunsOn?: ModelChoice
  /** While the review waits, if the plan was saved: the file that has changed since, or null. */
  changedCopy?: string | null
  /** What the plan started without, although the user had not decided against it. Absent if there is nothing. */
  leftBehind?: ('edit' | 'comments')[]
  /** Why the last request's summary failed, while the plan has yet to start. */
  failedSummary?: Failure
}

export interface RememberedChoices extends Choices {
  /** The most that a fresh session gets. It applies only where it is narrower than the planner's. */
  permission?: Permission
  /** An earlier release remembered a fresh start, and not its permission. So no start may skip the preview. */
  permissionUnknown?: true
}

export interface Status {
  /** The session's latest plan. */
  plan: PlanStatus | null
  /** In a fresh executor and its branches: the session that wrote the plan, and the plan's title. */
  planner: { sessionId: string; title: string } | null
  /** Whether this session's plan is put back after compaction; `release` ends that. */
  keepingPlan: boolean
  /** The "Approve in new session" setting. */
  oneClick: boolean
  /** While a review waits: the workspace's remembered choices, unless one that their route needs is gone. */
  usual?: {
    choices: RememberedChoices
    modelName: string
    /** The id of the permission that their fresh start would get. */
    permission?: string
  }
  /** While the card offers one click: as `DialogData.proposal`. */
  proposal?: CheckProposal
  run?: SessionRun | null
  /** To hear of a run that has yet to begin. */
  cursor?: Cursor
  /** A plan was on its way to this session, and has not arrived. `planner` says where from. */
  planMissing?: boolean
  /** The runs at work in other sessions, in this directory or in one inside or around it. `cursor` covers them. */
  beside?: OtherRun[]
}

export interface Execution {
  route: Route
  /** Where the plan runs. */
  sessionId: string
  /** Side steps that failed. The plan runs all the same. */
  warnings: Failure[]
}

export interface Model {
  id: string
  name: string
  efforts: { id: string; name: string }[]
  /** In tokens; null when the provider does not say. */
  contextWindow: number | null
  /** As in `ModelWindow`. */
  latestThreshold?: number
  takesImages: boolean
  /** The effort in force when none is chosen. */
  defaultEffort?: string
  /** DSH gives it a changed system prompt after the history, and leaves the old one as it was cached. */
  appendsPrompt?: boolean
}

export interface Catalog {
  providers: { id: string; name: string; models: Model[] }[]
  /** Providers that could not list their models. */
  failures: { id: string; name: string; detail: string }[]
}

export interface Preset {
  id: string
  /** As DSH stores it. For a `builtIn` preset that is Chinese, whatever the page's language. */
  name: string
  description: string
  builtIn: boolean
  /** Why it cannot be used, if it cannot. */
  broken: string | null
}

export interface Permission {
  /** `read-only`, `workspace-write`, `danger-full-access`, a deployment's own name, or `custom`. */
  id: string
  sandbox: string
  approval: string
}

export interface ImageInfo {
  id: string
  name: string | null
}

/** Something the user said. `text` is verbatim; for an answer it is the chosen options and typed text. */
export interface Utterance {
  id: string
  kind: 'message' | 'feedback' | 'answer' | 'queued'
  text: string
  /** The agent's question, for an answer. */
  question?: string
  images: ImageInfo[]
}

export type Feature =
  | 'review'
  | 'fresh'
  | 'summary'
  | 'instant'
  | 'automatic'
  | 'recall'
  | 'goal'
  | 'permissions'
  | 'images'
  | 'estimates'
  | 'guidance'
  | 'commands'
  | 'storage'
  | 'phases'

export interface Unavailable {
  feature: Feature
  /** The DSH service or method that is absent. */
  missing: string
}

export interface DialogData extends PlanStatus {
  plan: string
  revising: Revising
  /**
   * Of the text that would run. Absent if it has none worth offering, or they cannot run here. `checked` counts those
   * that are still to do and have a check.
   */
  phases?: { count: number; done: number; checked: number }
  /** What that text gives as the check of a run without phases. Absent if no check can run here. */
  proposal?: CheckProposal
  /** Where an earlier plan of this session with this very text ran, or where a run of its file `isUnfinished`. */
  ranBefore: { sessionId: string; isUnfinished?: true } | null
  /** `executor-failed`, if the plan has run and got no further than that. */
  runFailure: Failure | null
  /** `storage-damaged`. A pending review can still run in place. */
  storage: Failure | null
  /** What the user said after the plan was written, queued messages included. */
  saidSince: Utterance[]
  catalog: Catalog
  /** The composer's model. It may be missing from the catalog and still work. */
  currentModel: ModelChoice
  presets: Preset[]
  /** What the dialog opens on: remembered choices where they still exist, else the planner's and the settings. */
  initial: RememberedChoices & Pick<Settings, 'compactionMode'>
  /** Null when nothing is remembered for this workspace. `gone` lists what fell back. */
  remembered: { choices: RememberedChoices; gone: ('model' | 'effort' | 'preset' | 'permission')[] } | null
  /** The planner's comes first. Empty on a host without permissions. */
  permissions: Permission[]
  /** If so, a text-only model cannot continue this session unless a summary removes them. */
  historyHasImages: boolean
  settings: Settings
  /** What this host, or this session's preset, cannot do. */
  unavailable: Unavailable[]
}

export type PartKind =
  | 'intro'
  | 'budget'
  | 'runtime'
  | 'earlier'
  | 'instructions'
  | 'skills'
  | 'carried'
  | 'plan'
  | 'said'
  | 'phase'
  | 'task'
  | 'alone'
  | 'note'
  | 'closing'
  | 'reports'

export interface Preview {
  /**
   * The first message is these texts in order, joined by a blank line. A part of the kind `reports` comes last, and
   * follows as a message of its own, which is not in the user's name.
   */
  parts: { kind: PartKind; text: string }[]
  chars: number
  tokens: number
  /** The whole first request: this message, the preset's prompt and its tools. Null if the host cannot tell. */
  contextTokens: number | null
  /** This plan-mode stretch, whether or not the switch is on. Queued messages go along even when it is off. */
  instructions: { count: number; chars: number; queued: number }
  /** Whether the preset is Minimal, so that the runtime-context switch has an effect. */
  runtimeContextApplies: boolean
  /** What was said before plan mode, oldest first. */
  earlier: (Utterance & { ticked: boolean })[]
  /** The images that go along unless `includeImages` is false. */
  images: ImageInfo[]
  /** The skills that the planner loaded. They are named to the executor unless `includeSkills` is false. */
  skills: string[]
  directory: string
  permission: Permission | null
  phases?: PhaseOffer
  /** Why this message cannot be sent, such as `plan-too-large` or `directory-missing`. */
  obstacle: Failure | null
  /** Pass this to `execute`, with the same options, note and language. */
  shown: { digest: string; at: number }
}

export interface HostReport {
  dshVersion: string | null
  pluginVersion: string
  node: string
  platform: string
  unavailable: Unavailable[]
  /** `dsh-compaction-manager` is loaded, and has the service, the recall tool's name and automatic compaction. */
  leftToManager?: boolean
  /** What went wrong with nobody there to tell, since DSH started. English, oldest first; `at` is in ms. */
  warnings: { at: number; message: string }[]
}

export interface SettingsPage {
  settings: Settings
  /** `names` are for display, and fall back to the ids. */
  remembered: { directory: string; choices: RememberedChoices; names: { model: string; preset: string | null } }[]
  /** `storage-damaged`. */
  storage: Failure | null
  host: HostReport
}
