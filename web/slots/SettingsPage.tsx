import { useMutation, useMutationState } from '@tanstack/react-query'
import { useState } from 'react'
import type { Settings } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { CheckpointSpace } from '../components/settings/CheckpointSpace.tsx'
import { HostSummary } from '../components/settings/HostSummary.tsx'
import { RememberedChoices } from '../components/settings/RememberedChoices.tsx'
import { SettingRows } from '../components/settings/SettingRows.tsx'
import { problemOf } from '../failure.ts'
import { SETTINGS_KEY, useCheckpointSpace, useSettingsPage } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useRefresh } from '../hooks/useRefresh.ts'

type Change = Partial<Settings> | { directory: string }

export function SettingsPage() {
  const call = useCall()
  const refresh = useRefresh()
  const page = useSettingsPage()
  const [error, setError] = useState<Error>()
  const { mutate: save } = useMutation({
    mutationKey: SETTINGS_KEY,
    scope: { id: 'settings' },
    mutationFn: (change: Change) =>
      'directory' in change ? call('settings.forget', change) : call('settings.update', change),
    onMutate: () => setError(undefined),
    onSuccess: saved => void refresh({ type: 'settings-saved', page: saved }),
    onError: setError,
  })
  const space = useCheckpointSpace()
  const clear = useMutation({
    mutationFn: () => call('checkpoints.clear', {}),
    onMutate: () => setError(undefined),
    onSettled: () => refresh({ type: 'checkpoints-cleared' }),
    onError: setError,
  })
  const problem = error ?? space.error
  // Shown ahead of the host's answer, so that a switch moves at once.
  const unsaved = useMutationState({
    filters: { mutationKey: SETTINGS_KEY, status: 'pending' },
    select: ({ state }) => state.variables,
  })

  if (!page.data) return <Loading query={page} />

  return (
    <div className={shared.stack}>
      {problem && (
        <div className={shared.pinned}>
          <ProblemNotice problem={problemOf(problem)} />
        </div>
      )}
      {page.data.storage && <ProblemNotice problem={page.data.storage} tone="warning" />}
      <SettingRows
        settings={Object.assign({}, page.data.settings, ...unsaved)}
        checkpointSpace={
          <CheckpointSpace bytes={space.data?.bytes} clearing={clear.isPending} onClear={clear.mutate} />
        }
        onChange={save}
      />
      <RememberedChoices remembered={page.data.remembered} onForget={directory => save({ directory })} />
      <HostSummary host={page.data.host} />
    </div>
  )
}
