import { useTranslation } from 'react-i18next'
import type { StartPreview, StartRequest } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { EarlierMessages } from '../dialog/EarlierMessages.tsx'

type Said = StartPreview['said']
type Choice = Pick<StartRequest, 'unticked' | 'tickedLater'>

interface Props {
  title: string
  said: Said
  /** Empty until the user changes it. */
  choice: Choice
  onChange(choice: Choice): void
}

const idsOf = (some: Said) => some.map(({ id }) => id)

/** What the user said to earlier executors, each of which can be left out. Words after the run's end stand apart. */
export function SaidEarlier({ title, said, choice: { unticked, tickedLater = [] }, onChange }: Props) {
  const { t } = useTranslation()
  const during = said.filter(({ later }) => !later)
  const afterwards = said.filter(({ later }) => later)

  function goes({ id, later, ticked }: Said[number]) {
    if (later) return tickedLater.includes(id)
    return unticked ? !unticked.includes(id) : ticked
  }

  function change(group: Said, ticked: string[]) {
    const going = (words: Said[number]) => (group.includes(words) ? ticked.includes(words.id) : goes(words))
    const later = idsOf(afterwards.filter(going))
    onChange({
      unticked: idsOf(said.filter(words => !going(words))),
      tickedLater: later.length > 0 ? later : undefined,
    })
  }

  const listOf = (heading: string, group: Said) =>
    group.length > 0 && (
      <EarlierMessages
        title={heading}
        utterances={group}
        ticked={idsOf(group.filter(goes))}
        onChange={ticked => change(group, ticked)}
      />
    )

  return (
    <div>
      {listOf(title, during)}
      {listOf(t('phasing.saidLater'), afterwards)}
      <p className={shared.caption}>{t('phasing.untickHolds')}</p>
    </div>
  )
}
