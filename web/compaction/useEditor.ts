/** The panel's unsaved draft, and what can be done with it. */
import { useMutation, useQueryClient } from '@tanstack/react-query'
import { useState } from 'react'
import type { CompactionDraft, CompactionState, FieldProblem } from '../../host/contract.ts'
import { useCall } from '../hooks/useCall.ts'

export const SETTINGS_KEY = ['compaction', 'settings']
const DRAFT_KEY = ['compaction', 'draft']

export function useEditor(state: CompactionState) {
  const call = useCall()
  const cache = useQueryClient()
  // The cache outlives the panel, so closing it by accident loses no edits.
  const [edited, setEdited] = useState(() => cache.getQueryData<CompactionDraft | null>(DRAFT_KEY) ?? null)
  const [problems, setProblems] = useState<FieldProblem[]>([])
  const draft: CompactionDraft = edited ?? state.settings as CompactionDraft

  function edit(next: CompactionDraft | null) {
    cache.setQueryData(DRAFT_KEY, next)
    setEdited(next)
    setProblems([])
  }

  /** Null resets. */
  const commit = useMutation({
    mutationFn: async (settings: CompactionDraft | null) => settings
      ? call('compaction.save', { settings })
      : { valid: true as const, value: await call('compaction.reset', {}) },
    onSuccess(result, sent) {
      if (!result.valid) return setProblems(result.problems)
      cache.setQueryData(SETTINGS_KEY, result.value)
      // What was typed while the request was under way stays.
      if (!sent || JSON.stringify(cache.getQueryData(DRAFT_KEY)) === JSON.stringify(sent)) edit(null)
    },
  })

  const preview = useMutation({
    mutationFn: (request: { sessionId: string, settings: CompactionDraft }) => call('compaction.preview', request),
    onSuccess: result => setProblems(result.valid ? [] : result.problems),
  })

  return { draft, dirty: edited !== null, problems, edit, commit, preview }
}
