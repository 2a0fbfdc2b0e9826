import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { CopyButton } from '../controls/CopyButton.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'

interface Props {
  text: string
  onAdd(): void
  onDiscard(): void
}

/** Another tab's note, which does not reach the executor unless the user adds it. */
export function UnsentNote({ text, onAdd, onDiscard }: Props) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning">
      <div className={shared.stack}>
        <div className={shared.row}>
          <p className={`${shared.heading} ${shared.grow}`}>{t('note.other')}</p>
          <CopyButton label={t('note.copy')} text={text} />
        </div>
        <Verbatim text={text} />
        <div className={shared.row}>
          <Button size="sm" variant="outline" onClick={onAdd}>
            {t('note.add')}
          </Button>
          <Button size="sm" variant="outline" onClick={onDiscard}>
            {t('note.discard')}
          </Button>
        </div>
      </div>
    </Notice>
  )
}
