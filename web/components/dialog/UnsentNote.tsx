import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { CopyButton } from '../controls/CopyButton.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'

/** A note that was left behind when its plan started some other way. */
export function UnsentNote({ text, onDiscard }: { text: string; onDiscard(): void }) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning">
      <div className={shared.stack}>
        <div className={shared.row}>
          <p className={`${shared.heading} ${shared.grow}`}>{t('note.unsent')}</p>
          <CopyButton label={t('note.copy')} text={text} />
        </div>
        <Verbatim text={text} />
        <div>
          <Button size="sm" variant="outline" onClick={onDiscard}>
            {t('note.discard')}
          </Button>
        </div>
      </div>
    </Notice>
  )
}
