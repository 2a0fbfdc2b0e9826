import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'

/** A note for the same plan that is not the one in the field. */
export function OtherNote({ text, onAdd, onDiscard }: { text: string; onAdd(): void; onDiscard(): void }) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning">
      <div className={shared.stack}>
        <p>{t('note.other')}</p>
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
