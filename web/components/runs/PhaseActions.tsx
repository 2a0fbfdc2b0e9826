import { useTranslation } from 'react-i18next'
import type { Run, Slot } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { placeWaysOn } from '../../plan/ways-on.ts'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

interface Props {
  run: Run
  position: number
  busy: boolean
  /** Absent if the phase has no diff of its own. */
  onReview?(): void
  onMarkDone(slot: Slot): void
  onWithdraw(): void
  onUndo(): void
  onRedo(slot: Slot): void
}

/** On a phase's row: its diff, and the ways to overrule its executor, and to take its work back. */
export function PhaseActions({ run, position, busy, onReview, onMarkDone, onWithdraw, onUndo, onRedo }: Props) {
  const { t } = useTranslation()
  const { number, check } = run.phases[position]!
  const { undo, redo } = run.undo.phases[position]!
  const { below } = placeWaysOn(run)
  const here = (slot: Slot | null) => (slot?.position === position ? slot : null)
  const markDone = below.includes('mark-done') ? here(run.can.markDone) : null
  const wayOnAgain = below.includes('redo') ? here(run.can.phaseAgain) : null
  const again = wayOnAgain ?? redo
  const button = { size: 'sm', variant: 'outline', disabled: busy } as const
  const withdraws = run.can.withdrawFixes === position
  if (!onReview && !withdraws && !markDone && !undo && !again) return null
  return (
    <div className={`${shared.row} ${css.details}`}>
      {onReview && (
        <Button {...button} aria-haspopup="dialog" onClick={onReview}>
          {t('diff.ofPhase', { number })}
        </Button>
      )}
      {undo && (
        <Button {...button} aria-haspopup="dialog" onClick={onUndo}>
          {run.phased ? t('undo.openPhase', { number }) : t('undo.openRun')}
        </Button>
      )}
      {again && (
        <Button {...button} aria-haspopup="dialog" onClick={() => onRedo(again)}>
          {wayOnAgain && position === run.position ? t('runs.phaseAgain') : t('runs.numberAgain', { number })}
        </Button>
      )}
      {withdraws && (
        <Button {...button} onClick={onWithdraw}>
          {t('lineComments.withdraw')}
        </Button>
      )}
      {markDone && (
        <Button {...button} onClick={() => onMarkDone(markDone)}>
          {t('runs.markDone')}
        </Button>
      )}
      {markDone && check !== null && <span className={shared.caption}>{t('check.overrides')}</span>}
    </div>
  )
}
