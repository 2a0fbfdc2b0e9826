import { useTranslation } from 'react-i18next'
import shared from '../controls/shared.module.css'
import css from './RunsOn.module.css'

/** Names the model beside a button that starts it. */
export function RunsOn({ model }: { model: string }) {
  const { t } = useTranslation()
  return <span className={`${shared.caption} ${css.runsOn}`}>{t('model.runsOn', { model })}</span>
}
