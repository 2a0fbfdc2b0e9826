import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { NoCheckpoints } from './NoCheckpoints.tsx'

interface Props {
  run: Run
  /** The first phase that runs again, or -1. */
  position: number
  /** Whether the start is a new run, and no redo within this one. */
  anew: boolean
  checked: boolean
  onChange(checked: boolean): void
}

/** Before work is done again: what becomes of the earlier work, with the choice of undoing it. */
export function UndoFirst({ run, position, anew, checked, onChange }: Props) {
  const { t } = useTranslation()
  const { undo, gap } = run.undo.phases[position] ?? {}
  const hasStarted = ({ state }: Run['phases'][number]) => state !== 'waiting'
  const said = [
    !checked && (undo || run.phases.some(hasStarted)) && t('runs.changesStay'),
    anew && run.can.end && t('runs.endsThisRun'),
    !anew && run.phases.slice(position + 1).some(hasStarted) && t('undo.laterWait'),
  ].filter(Boolean)
  if (!undo && said.length === 0) return null
  return (
    <Notice tone="warning">
      {said.length > 0 && <p>{said.join(' ')}</p>}
      {gap && !undo && <NoCheckpoints gap={gap} />}
      {undo && (
        <label className={shared.choice}>
          <input type="checkbox" checked={checked} onChange={event => onChange(event.target.checked)} />
          {run.phased ? t('undo.firstPhase', { number: run.phases[position]!.number }) : t('undo.firstRun')}
        </label>
      )}
    </Notice>
  )
}
