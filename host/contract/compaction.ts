/** What the Compaction panel asks of the host. */
import * as v from 'valibot'
import type { Localized, MethodOption, OptionValue } from './methods.ts'
import type { Unavailable } from './results.ts'

export type { Localized, MethodOption, OptionValue }

const name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(500))
/** A number, or a field's text as typed. The host reads it, and names the field if it cannot. */
const typed = v.union([v.number(), v.string()])

/** The panel's fields, as typed. */
export const settingsForm = v.object({
  steps: v.array(
    v.object({
      id: name,
      enabled: v.boolean(),
      options: v.record(v.string(), v.union([typed, v.boolean(), v.array(v.string())])),
    }),
  ),
  minSavingTokens: typed,
  namedReadTokens: v.optional(typed),
  automatic: v.object({
    enabled: v.boolean(),
    thresholdPercent: v.nullable(typed),
    retainPercent: v.nullable(typed),
    retries: v.nullable(typed),
    summaryModel: v.nullable(v.object({ provider: name, model: name })),
  }),
})

const count = (min: number): v.GenericSchema<number> => v.pipe(v.number(), v.safeInteger(), v.minValue(min))
const trial = { sessionId: name, settings: settingsForm }

export const compactionRequests = {
  'compaction.settings': v.object({}),
  /** `base` is what the edit began from. With it, only the fields that differ are saved. */
  'compaction.save': v.object({ settings: settingsForm, base: v.optional(settingsForm) }),
  'compaction.reset': v.object({}),
  'compaction.models': v.object({}),
  'compaction.sessions': v.object({ offset: count(0) }),
  /** The first `items` of each step, without their texts. */
  'compaction.savings': v.object({ ...trial, items: count(0) }),
  'compaction.change': v.object({ ...trial, step: name, id: name, page: count(1) }),
}

export type SettingsForm = v.InferOutput<typeof settingsForm>

export interface StepSettings {
  id: string
  enabled: boolean
  options: Record<string, OptionValue>
}

/** Null leaves a value to the session's preset. */
export interface AutomaticSettings {
  enabled: boolean
  thresholdPercent: number | null
  retainPercent: number | null
  retries: number | null
  summaryModel: { provider: string; model: string } | null
}

export interface CompactionSettings {
  steps: StepSettings[]
  minSavingTokens: number
  /** The most that Instant keeps of the reads of files that the plan names. */
  namedReadTokens: number
  automatic: AutomaticSettings
}

export interface MethodInfo {
  id: string
  name: Localized
  summary: Localized
  details: Localized
  options: MethodOption[]
  /** Why the method was skipped the last time it ran on a session, if it was. */
  problem: string | null
}

export interface CompactionState {
  /** One step for each method, with every option filled in. */
  settings: CompactionSettings
  methods: MethodInfo[]
  /** The stored settings are damaged or from a later release, so the defaults apply and nothing can be saved. */
  unreadable: boolean
  unavailable: Unavailable[]
  /** `dsh-compaction-manager` is loaded, and decides on automatic compaction. */
  leftToManager: boolean
}

export interface FieldProblem {
  /** `minSavingTokens`, `namedReadTokens`, `automatic.<key>` or `steps.<method id>.<option key>`. */
  field: string
  rule: 'number' | 'integer' | 'min' | 'max' | 'type' | 'below-threshold'
  limit?: number
}

export interface SavingItem {
  /** The tools whose traffic it hides. */
  tools: string[]
  /** The recall id of the first thing it hides. */
  id: string
  saved: number
}

export interface StepSavings {
  id: string
  saved: number
  /** How many items the step has in all. */
  count: number
  items: SavingItem[]
  /** Why the method was skipped. */
  problem: string | null
}

/** Tokens are the history's, by the host's meter. */
export interface Savings {
  before: number
  after: number
  steps: StepSavings[]
  /** The steps save something, but too little to be written. */
  belowMinimum: boolean
}

/** One page of an item's texts. */
export interface ChangePage {
  before: string
  after: string
  pages: number
}

export interface SessionPage {
  sessions: { id: string; title: string | null }[]
  /** The offset of the next, older page. */
  next: number | null
}

export interface ModelWindow {
  tokens: number
  /** DSH starts automatic compaction here at the latest, whatever the threshold. At 0, it waits for an overflow. */
  latestThreshold: number
}

export interface SummaryProvider {
  id: string
  name: string
  models: { id: string; name: string; window: ModelWindow | null }[]
  /** Why it could not list its models. */
  failure: string | null
}

export type Checked<T> = { valid: true; value: T } | { valid: false; problems: FieldProblem[] }

export interface CompactionResults {
  'compaction.settings': CompactionState
  'compaction.save': Checked<CompactionState>
  'compaction.reset': CompactionState
  'compaction.models': SummaryProvider[]
  'compaction.sessions': SessionPage
  'compaction.savings': Checked<Savings>
  /** Null if the session has moved on, and has no such item or page now. */
  'compaction.change': Checked<ChangePage | null>
}
