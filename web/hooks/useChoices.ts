import { useState } from 'react'
import type { DialogData } from '../../host/contract.ts'
import { initialChoices, type RunChoices } from '../plan/choices.ts'
import { useNote, useNotes } from './useNote.ts'

export function useChoices(data: DialogData) {
  const [choices, setChoices] = useState(() => initialChoices(data))
  const notes = useNotes()
  const { text = '', writtenFor } = useNote(data.review) ?? {}
  function change({ note, ...changed }: Partial<RunChoices>) {
    setChoices(current => ({ ...current, ...changed }))
    if (note !== undefined) notes.write(data.review, { text: note })
  }
  return [{ ...choices, note: text, noteWrittenFor: writtenFor }, change] as const
}
