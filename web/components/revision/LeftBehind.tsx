import { useTranslation } from 'react-i18next'
import { CopyButton } from '../controls/CopyButton.tsx'
import { Notice } from '../controls/Notice.tsx'

/** An edit or comments that the plan started without, as after the native Approve. */
export function LeftBehind({ what, text }: { what: 'edit' | 'comments'; text: string }) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning" actions={<CopyButton label={t(`leftBehind.${what}Copy`)} text={text} />}>
      {t(`leftBehind.${what}`)}
    </Notice>
  )
}
