import { useTranslation } from 'react-i18next'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  /** One for each session. */
  titles: string[]
  position: number
  onChange(position: number): void
}

/** Chooses the phase whose first message the preview shows. */
export function MessagePicker({ titles, position, onChange }: Props) {
  const { t } = useTranslation()
  const options = titles.map((label, index) => ({ value: `${index}`, label }))
  return (
    <>
      <Select
        aria-label={t('runs.messageOf')}
        value={`${position}`}
        options={options}
        onChange={value => onChange(Number(value))}
      />
      {position > 0 && <p className={shared.caption}>{t('runs.reportsFollow')}</p>}
    </>
  )
}
