import { useTranslation } from 'react-i18next'
import type { FixesObstacle } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  count: number
  obstacle: FixesObstacle | null
  onSend(): void
}

/** In the footer of Review changes: how to comment, or the button that sends the comments. */
export function SendComments({ count, obstacle, onSend }: Props) {
  const { t } = useTranslation()
  if (count === 0) return <p className={shared.caption}>{t('lineComments.hint')}</p>
  return (
    <>
      {obstacle && <p className={shared.caption}>{t(`lineComments.obstacles.${obstacle}`)}</p>}
      <Button variant="primary" aria-haspopup="dialog" disabled={obstacle !== null} onClick={onSend}>
        {t('lineComments.send', { count })}
      </Button>
    </>
  )
}
