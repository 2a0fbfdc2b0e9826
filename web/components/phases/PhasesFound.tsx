import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  count: number
  done: number
  primary: boolean
  disabled: boolean
  onChoose(): void
}

/** On the dialog's first screen: that the plan has phases, and the way to run them. */
export function PhasesFound({ count, done, primary, disabled, onChoose }: Props) {
  const { t } = useTranslation()
  return (
    <div className={shared.row}>
      <p className={`${shared.caption} ${shared.grow}`}>
        {t('phasing.found', { total: count })}
        {done > 0 && ` · ${t('phasing.done', { done, total: count })}`}
      </p>
      <Button size="sm" variant={primary ? 'primary' : 'outline'} disabled={disabled} onClick={onChoose}>
        {t('routes.fresh.inPhases')}
      </Button>
    </div>
  )
}
