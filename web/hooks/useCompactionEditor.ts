/** The panel's unsaved settings, and what can be done with them. */
import { type QueryClient, useMutation, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query'
import { useState, useSyncExternalStore } from 'react'
import type { CompactionState, FieldProblem, SettingsForm, SummaryProvider } from '../../host/contract.ts'
import { sameFields } from '../plan/compaction-form.ts'
import { createStore } from '../store.ts'
import { SETTINGS_KEY } from './queries.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

/** The host saves only the fields in which `form` differs from `base`, so another tab's stay. */
interface Edits {
  base: SettingsForm
  form: SettingsForm
}

export interface CompactionEditor {
  settings: SettingsForm
  dirty: boolean
  /** The last save or reset succeeded. */
  saved: boolean
  error: Error | null
  problems: FieldProblem[]
  providers: { data?: SummaryProvider[]; error: Error | null }
  edit(next: SettingsForm): void
  discard(): void
  save(): void
  reset(): void
}

type EditStore = ReturnType<typeof createStore<Edits | null>>

/**
 * Edits last as long as the page, so closing the panel loses none. The query cache would drop them after five minutes.
 */
const stores = new WeakMap<QueryClient, EditStore>()

function editsFor(cache: QueryClient): EditStore {
  if (!stores.has(cache)) stores.set(cache, createStore<Edits | null>(null))
  return stores.get(cache)!
}

const editsFrom = (base: SettingsForm, form: SettingsForm): Edits | null =>
  sameFields(base, form) ? null : { base, form }

export function useCompactionState(): UseQueryResult<CompactionState> {
  const call = useCall()
  return useQuery({ queryKey: [...SETTINGS_KEY, 'compaction'], queryFn: () => call('compaction.settings', {}) })
}

export function useCompactionEditor(state: CompactionState): CompactionEditor {
  const call = useCall()
  const refresh = useRefresh()
  const store = editsFor(useQueryClient())
  const edits = useSyncExternalStore(store.subscribe, store.getSnapshot)
  const [problems, setProblems] = useState<FieldProblem[]>([])
  const stored = state.settings as SettingsForm
  const { base, form } = edits ?? { base: stored, form: stored }

  /** Null resets. */
  const commit = useMutation({
    mutationFn: async (sent: Edits | null) =>
      sent
        ? call('compaction.save', { settings: sent.form, base: sent.base })
        : { valid: true as const, value: await call('compaction.reset', {}) },
    async onSuccess(result, sent) {
      setProblems(result.valid ? [] : result.problems)
      if (!result.valid) return
      await refresh({ type: 'compaction-saved', state: result.value })
      // What was typed while the request was under way stays.
      store.update(now => now && sent && editsFrom(sent.form, now.form))
    },
  })

  function change(next: Edits | null): void {
    store.update(() => next)
    setProblems([])
    if (!commit.isPending) commit.reset()
  }

  return {
    settings: form,
    dirty: edits !== null,
    saved: commit.data?.valid === true,
    error: commit.error,
    problems,
    providers: useQuery({ queryKey: ['compaction', 'models'], queryFn: () => call('compaction.models', {}) }),
    // While a save is under way, going back to `base` is an edit too.
    edit: next => change(commit.isPending ? { base, form: next } : editsFrom(base, next)),
    discard: () => change(null),
    save: () => commit.mutate({ base, form }),
    reset: () => commit.mutate(null),
  }
}
