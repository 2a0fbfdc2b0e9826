import { useTranslation } from 'react-i18next'
import type { LeftOff } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './phases.module.css'

interface Props {
  id?: string
  leftOff: LeftOff[]
  /** Without it the list is only read. */
  onUse?(entry: LeftOff): void
}

/** The commands that a plan gives for a check and that will not run, each with its reason. */
export function LeftOffList({ id, leftOff, onUse }: Props) {
  const { t } = useTranslation()
  if (leftOff.length === 0) return null
  return (
    <ul id={id} className={`${shared.list} ${css.leftOff}`}>
      {leftOff.map(entry => (
        <li key={entry.command}>
          <div>
            <code>{entry.command}</code>
            <p>{t('leftOff.because', { reason: t(`leftOff.reasons.${entry.reason}`) })}</p>
          </div>
          {onUse && (
            <Button
              size="sm"
              variant="outline"
              aria-label={t('leftOff.useName', { command: entry.command })}
              onClick={() => onUse(entry)}
            >
              {t('leftOff.use')}
            </Button>
          )}
        </li>
      ))}
    </ul>
  )
}
