import { createContext, useContext, useLayoutEffect, useState, useSyncExternalStore } from 'react'
import type { DialogData, FreshOptions, PlanStatus, ReviewRef } from '../../host/contract.ts'
import { initialChoices, type RunChoices } from '../plan/choices.ts'
import { type KeptChoices, stillAvailable } from '../plan/kept-choices.ts'
import { unusedModel } from '../plan/left-behind.ts'
import { useNote, useNotes } from './useNote.ts'

export const ChoicesContext = createContext<KeptChoices | null>(null)

export const useKeptChoices = () => useContext(ChoicesContext)!

/** What the user has changed in this plan's dialog. */
export function useChanges(plan: Pick<PlanStatus, 'review' | 'earlierDrafts'> | null | undefined) {
  const kept = useKeptChoices()
  useSyncExternalStore(kept.subscribe, kept.getSnapshot)
  return plan ? kept.read(plan) : {}
}

/** What the user has chosen for a later hand-off, which is kept beside its note. */
export function useKeptStart(key: ReviewRef | undefined) {
  return useChanges(key && { review: key, earlierDrafts: [] })
}

export function useChoices(data: DialogData) {
  const { review } = data
  const [initial] = useState(() => initialChoices(data))
  const kept = useKeptChoices()
  const notes = useNotes()
  const { text = '', writtenFor } = useNote(review) ?? {}
  const { changes, gone } = stillAvailable(useChanges(data), data)
  const choices: RunChoices = {
    ...initial,
    ...changes,
    fresh: { ...initial.fresh, ...changes.fresh },
    note: text,
    noteWrittenFor: writtenFor,
  }

  function change({ note, fresh = {}, ...changed }: Partial<RunChoices>) {
    if (note !== undefined) return notes.write(review, { text: note })
    // Only what differs is kept, or a permission that the user never chose would outlast the session's own.
    const touched = Object.entries(fresh).filter(([key, value]) => value !== choices.fresh[key as keyof FreshOptions])
    kept.write(review, { ...changes, ...changed, fresh: { ...changes.fresh, ...Object.fromEntries(touched) } })
  }

  return { choices, changes, gone, change }
}

/**
 * Brings the notes of earlier drafts to a session's plan, and forgets its choices once it has run, however it started.
 * A model that DSH's own Approve passed over stays, to be offered.
 */
export function useFollowPlan(plan: PlanStatus | null | undefined) {
  const kept = useKeptChoices()
  const notes = useNotes()
  useLayoutEffect(() => {
    if (!plan) return
    notes.inherit(plan)
    if (plan.standing.state === 'executed' && !unusedModel(plan, kept.read(plan))) kept.forget(plan)
  }, [kept, notes, plan])
}
