import {
  DEFAULT_SETTINGS,
  type CompactionMode,
  type DialogData,
  type FreshOptions,
  type ModelChoice,
} from '../../host/contract.ts'
import type { Note } from './notes.ts'
import type { Phasing } from './phasing.ts'

/** What the user has chosen in the dialog. Nothing here reaches the host until the plan is executed. */
export interface RunChoices extends Phasing {
  model: ModelChoice
  mode: CompactionMode
  /** By a click, a remembered choice or the setting. Until then it follows the recommendation. */
  modeChosen: boolean
  fresh: FreshOptions
  remember: boolean
  /** Unsent comments follow the note unless this is set. */
  withoutComments?: boolean
  note: string
  noteWrittenFor?: Note['writtenFor']
}

export function initialChoices({
  initial,
  remembered,
  settings,
  permissions,
  unavailable,
}: DialogData): Omit<RunChoices, 'note'> {
  const modes = [initial.compactionMode, 'summary', 'instant'] as const
  return {
    model: initial.model,
    mode: modes.find(mode => !unavailable.some(({ feature }) => feature === mode)) ?? initial.compactionMode,
    modeChosen:
      remembered?.choices.compactionMode !== undefined || settings.compactionMode !== DEFAULT_SETTINGS.compactionMode,
    remember: false,
    fresh: {
      preset: initial.preset ?? undefined,
      // Named outright, so that the executor gets the one shown even if the source's is widened meanwhile.
      permission: (initial.permission ?? permissions[0])?.id,
      unlimitedBudget: settings.unlimitedBudget,
      includeRuntimeContext: settings.includeRuntimeContext,
      includeInstructions: settings.includeInstructions,
      ...initial.switches,
    },
  }
}
