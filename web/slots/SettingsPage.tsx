import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { useState } from 'react'
import type { SettingsPage as Page, Settings } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { HostSummary } from '../components/settings/HostSummary.tsx'
import { RememberedChoices } from '../components/settings/RememberedChoices.tsx'
import { SettingRows } from '../components/settings/SettingRows.tsx'
import { problemOf } from '../failure.ts'
import { settingsQuery } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'

export function SettingsPage() {
  const call = useCall()
  const queryClient = useQueryClient()
  const query = settingsQuery(call)
  const page = useQuery(query)
  // Shown ahead of the host's answer, so that a switch moves at once.
  const [unsaved, setUnsaved] = useState<Partial<Settings>>({})
  const [error, setError] = useState<Error>()
  const save = useMutation({
    scope: { id: 'settings' },
    mutationFn: (send: () => Promise<Page>) => send(),
    onMutate: () => setError(undefined),
    onSuccess(saved) {
      queryClient.setQueryData(query.queryKey, saved)
      void queryClient.invalidateQueries({ queryKey: ['session'] })
    },
    onError(cause) {
      setUnsaved({})
      setError(cause)
    },
  })

  if (!page.data) return <Loading problem={page.error ? problemOf(page.error) : undefined} onRetry={page.refetch} />

  function change(settings: Partial<Settings>) {
    setUnsaved({ ...unsaved, ...settings })
    save.mutate(() => call('settings.update', settings))
  }

  return (
    <div className={shared.stack}>
      {error && <div className={shared.pinned}><ProblemNotice problem={problemOf(error)} /></div>}
      <SettingRows settings={{ ...page.data.settings, ...unsaved }} onChange={change} />
      <RememberedChoices
        remembered={page.data.remembered}
        onForget={directory => save.mutate(() => call('settings.forget', { directory }))}
      />
      <HostSummary host={page.data.host} />
    </div>
  )
}
