import { useTranslation } from 'react-i18next'
import type { Run, Slot } from '../../host/contract.ts'
import { modelOf, noteKeyOf } from '../plan/runs.ts'
import { useKeptChoices, useKeptStart } from './useChoices.ts'
import { useNote } from './useNote.ts'

export interface ShownStart {
  slot: Slot
  /** Its name and effort. */
  model: string
  note: string
  check: string
}

/** The start that the host offers, with what the user has chosen for it in this browser. `useSteering` sends the same. */
export function useNextStart(run: Run): ShownStart | undefined {
  const { t } = useTranslation()
  const { next } = run
  const key = next ? noteKeyOf(run, next.slot) : undefined
  const typed = useNote(key)
  const { model, modelName = null, phaseCheck } = useKeptStart(key)
  if (!next) return undefined
  return {
    slot: next.slot,
    model: modelOf(t, model ? { model, modelName } : next)!,
    note: typed?.text ?? next.note,
    check: phaseCheck ?? next.check,
  }
}

/** Drops the check that this browser keeps for that start, so that the phase's own holds again. */
export function useForgetNextCheck(run: Run) {
  const kept = useKeptChoices()
  const key = run.next ? noteKeyOf(run, run.next.slot) : undefined
  const { phaseCheck, ...others } = useKeptStart(key)
  return () => {
    if (key && phaseCheck !== undefined) kept.write(key, others)
  }
}
