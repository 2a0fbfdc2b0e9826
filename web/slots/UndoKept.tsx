import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../host/contract.ts'
import { KeptUndos } from '../components/changes/KeptUndos.tsx'
import shared from '../components/controls/shared.module.css'
import { BringBackDialog } from './BringBackDialog.tsx'

/** The way to whatever a run's undos deleted or overwrote. */
export function UndoKept({ sessionId, run }: { sessionId: string; run: Run }) {
  const { t } = useTranslation()
  const [opened, setOpened] = useState<number>()
  const [broughtBack, setBroughtBack] = useState<number>()
  return (
    <>
      <KeptUndos
        run={run}
        onOpen={at => {
          setBroughtBack(undefined)
          setOpened(at)
        }}
      />
      {broughtBack !== undefined && (
        <output className={shared.caption}>{t('kept.done', { count: broughtBack })}</output>
      )}
      {opened !== undefined && (
        <BringBackDialog
          sessionId={sessionId}
          run={run.ref}
          at={opened}
          onDone={({ restored }) => {
            setBroughtBack(restored)
            setOpened(undefined)
          }}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  )
}
