import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { SettingsPage as Page, Settings } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { HostSummary } from '../components/settings/HostSummary.tsx'
import { RememberedChoices } from '../components/settings/RememberedChoices.tsx'
import { SettingRows } from '../components/settings/SettingRows.tsx'
import { problemOf } from '../failure.ts'
import { useSettingsPage } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useRefresh } from '../hooks/useRefresh.ts'

export function SettingsPage() {
  const call = useCall()
  const refresh = useRefresh()
  const page = useSettingsPage()
  // Shown ahead of the host's answer, so that a switch moves at once.
  const [unsaved, setUnsaved] = useState<Partial<Settings>>({})
  const [error, setError] = useState<Error>()
  const save = useMutation({
    scope: { id: 'settings' },
    mutationFn: (send: () => Promise<Page>) => send(),
    onMutate: () => setError(undefined),
    onSuccess: saved => void refresh({ type: 'settings-saved', page: saved }),
    onError(cause) {
      setUnsaved({})
      setError(cause)
    },
  })

  if (!page.data) return <Loading query={page} />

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
