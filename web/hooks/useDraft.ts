import { useState } from 'react'
import type { CompactionMode, DialogData, FreshOptions, ModelChoice } from '../../host/contract.ts'
import { useNote } from './useNote.ts'

/** The user's choices in the dialog. Nothing here reaches the host until the plan is executed. */
export interface Draft {
  model: ModelChoice
  mode: CompactionMode
  fresh: FreshOptions
  remember: boolean
  note: string
}

function initialDraft({ initial, settings, permissions, unavailable }: DialogData): Omit<Draft, 'note'> {
  const modes = [initial.compactionMode, 'summary', 'instant'] as const
  return {
    model: initial.model,
    mode: modes.find(mode => !unavailable.some(({ feature }) => feature === mode)) ?? initial.compactionMode,
    remember: false,
    fresh: {
      preset: initial.preset ?? undefined,
      // Named outright, so that the executor gets the one shown even if the source's is widened meanwhile.
      permission: permissions[0]?.id,
      unlimitedBudget: settings.unlimitedBudget,
      includeRuntimeContext: settings.includeRuntimeContext,
      includeInstructions: settings.includeInstructions,
    },
  }
}

export function useDraft(data: DialogData) {
  const [choices, setChoices] = useState(() => initialDraft(data))
  const [savedNote, setNote] = useNote(data.review.sessionId)
  function change({ note, ...changed }: Partial<Draft>) {
    setChoices(current => ({ ...current, ...changed }))
    if (note !== undefined) setNote(note)
  }
  const draft: Draft = { ...choices, note: savedNote }
  return [draft, change] as const
}
