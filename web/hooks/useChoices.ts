import { useState } from 'react'
import type { DialogData } from '../../host/contract.ts'
import { initialChoices, type RunChoices } from '../plan/choices.ts'
import { useNote } from './useNote.ts'

export function useChoices(data: DialogData) {
  const [choices, setChoices] = useState(() => initialChoices(data))
  const [savedNote, setNote] = useNote(data.review.sessionId)
  function change({ note, ...changed }: Partial<RunChoices>) {
    setChoices(current => ({ ...current, ...changed }))
    if (note !== undefined) setNote(note)
  }
  return [{ ...choices, note: savedNote }, change] as const
}
