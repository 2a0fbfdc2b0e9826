import { useTranslation } from 'react-i18next'
import type { StartPreview } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { EarlierMessages } from '../dialog/EarlierMessages.tsx'

interface Props {
  title: string
  said: StartPreview['said']
  /** Absent until the user changes it. */
  unticked: string[] | undefined
  onChange(unticked: string[]): void
}

/** What the user said to earlier executors, each of which can be left out. */
export function SaidEarlier({ title, said, unticked, onChange }: Props) {
  const { t } = useTranslation()
  const idsOf = (some: Props['said']) => some.map(({ id }) => id)
  const going = said.filter(({ id, ticked }) => (unticked ? !unticked.includes(id) : ticked))
  return (
    <div>
      <EarlierMessages
        title={title}
        utterances={said}
        ticked={idsOf(going)}
        onChange={ticked => onChange(idsOf(said).filter(id => !ticked.includes(id)))}
      />
      <p className={shared.caption}>{t('phasing.untickHolds')}</p>
    </div>
  )
}
