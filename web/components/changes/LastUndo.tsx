import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'

/** Says what was undone, for as long as that can be taken back. */
export function LastUndo({ run, onReinstate }: { run: Run; onReinstate(): void }) {
  const { t, i18n } = useTranslation()
  const last = run.undo.reinstate
  if (!last) return null
  const time = new Date(last.at).toLocaleString(i18n.resolvedLanguage, { dateStyle: 'medium', timeStyle: 'short' })
  return (
    <Notice
      actions={
        <Button size="sm" variant="outline" aria-haspopup="dialog" onClick={onReinstate}>
          {t('undo.reinstate.open')}
        </Button>
      }
    >
      {t(run.phased ? 'undo.lastPhase' : 'undo.lastRun', { number: run.phases[last.position]!.number, time })}
    </Notice>
  )
}
