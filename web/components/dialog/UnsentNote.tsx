import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { CopyButton } from '../controls/CopyButton.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'

interface Props {
  text: string
  /** Given while the plan has yet to start. */
  onAdd?(): void
  onDiscard(): void
}

/** A note that does not reach the executor: another tab's, or one that its plan started without. */
export function UnsentNote({ text, onAdd, onDiscard }: Props) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning">
      <div className={shared.stack}>
        <div className={shared.row}>
          <p className={`${shared.heading} ${shared.grow}`}>{t(onAdd ? 'note.other' : 'note.unsent')}</p>
          <CopyButton label={t('note.copy')} text={text} />
        </div>
        <Verbatim text={text} />
        <div className={shared.row}>
          {onAdd && (
            <Button size="sm" variant="outline" onClick={onAdd}>
              {t('note.add')}
            </Button>
          )}
          <Button size="sm" variant="outline" onClick={onDiscard}>
            {t('note.discard')}
          </Button>
        </div>
      </div>
    </Notice>
  )
}
