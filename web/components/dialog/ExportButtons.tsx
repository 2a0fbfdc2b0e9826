import { useTranslation } from 'react-i18next'
import { Button, DownloadIcon } from '../../dsh/primitives.tsx'
import { downloadText, markdownFileName } from '../../plan/download.ts'
import { CopyButton } from '../controls/CopyButton.tsx'

interface Props {
  subject: 'plan' | 'message'
  title: string
  text: string
}

export function ExportButtons({ subject, title, text }: Props) {
  const { t } = useTranslation()
  const download = t(`export.${subject}.download`)
  return (
    <>
      <CopyButton label={t(`export.${subject}.copy`)} text={text} />
      <Button
        size="sm"
        aria-label={download}
        title={download}
        icon={<DownloadIcon />}
        onClick={() => downloadText(markdownFileName(title, subject), text, 'markdown')}
      />
    </>
  )
}
