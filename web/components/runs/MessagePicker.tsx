import { useTranslation } from 'react-i18next'
import type { PhaseOffer } from '../../../host/contract.ts'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  found: PhaseOffer['found']
  groups: number[][]
  position: number
  onChange(position: number): void
}

/** Chooses the phase whose first message the preview shows. */
export function MessagePicker({ found, groups, position, onChange }: Props) {
  const { t } = useTranslation()
  const options = groups.map((group, index) => ({
    value: `${index}`,
    label: group.map(phase => found[phase]?.title).join(' + '),
  }))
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
