/** The panel's unsaved settings, and what can be done with it. */
import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { useState } from 'react'
import type { SettingsForm, CompactionState, FieldProblem } from '../../host/contract.ts'
import { useCall } from './useCall.ts'
import { useCurrentSession } from './useHost.ts'

const SETTINGS_KEY = ['compaction', 'settings']
const EDITED_KEY = ['compaction', 'edited']

export type CompactionEditor = ReturnType<typeof useCompactionEditor>

export function useCompactionState() {
  const call = useCall()
  return useQuery({ queryKey: SETTINGS_KEY, queryFn: () => call('compaction.settings', {}) })
}

export function useCompactionEditor(state: CompactionState) {
  const call = useCall()
  const cache = useQueryClient()
  // The cache outlives the panel, so closing it by accident loses no edits.
  const [edited, setEdited] = useState(() => cache.getQueryData<SettingsForm | null>(EDITED_KEY) ?? null)
  const [problems, setProblems] = useState<FieldProblem[]>([])
  const settings: SettingsForm = edited ?? state.settings as SettingsForm

  function edit(next: SettingsForm | null) {
    cache.setQueryData(EDITED_KEY, next)
    setEdited(next)
    setProblems([])
  }

  /** Null resets. */
  const commit = useMutation({
    mutationFn: async (sent: SettingsForm | null) => sent
      ? call('compaction.save', { settings: sent })
      : { valid: true as const, value: await call('compaction.reset', {}) },
    onSuccess(result, sent) {
      if (!result.valid) return setProblems(result.problems)
      cache.setQueryData(SETTINGS_KEY, result.value)
      // What was typed while the request was under way stays.
      if (!sent || JSON.stringify(cache.getQueryData(EDITED_KEY)) === JSON.stringify(sent)) edit(null)
    },
  })

  const preview = useMutation({
    mutationFn: (request: { sessionId: string, settings: SettingsForm }) => call('compaction.preview', request),
    onSuccess: result => setProblems(result.valid ? [] : result.problems),
  })

  const current = useCurrentSession()
  const providers = useQuery({ queryKey: ['compaction', 'models'], queryFn: () => call('compaction.models', {}) })
  const listing = useInfiniteQuery({
    queryKey: ['compaction', 'sessions'],
    queryFn: ({ pageParam }) => call('compaction.sessions', { offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: page => page.next,
  })

  return { settings, dirty: edited !== null, problems, edit, commit, preview, listing, current, providers }
}
