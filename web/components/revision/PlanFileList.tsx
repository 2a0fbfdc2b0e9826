import { useTranslation } from 'react-i18next'
import { LIMITS, type ListedFile, type PlanFiles } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import runsCss from '../runs/runs.module.css'
import css from './PlanFileList.module.css'

interface Props {
  found: PlanFiles
  /** The path of the one that is being opened. */
  opening?: string
  onOpen(path: string): void
}

function FileRow({ file, opening, onOpen }: Omit<Props, 'found'> & { file: ListedFile }) {
  const { t } = useTranslation()
  const { path, title = path, progress, changedAt, failure } = file
  const isOff = opening !== undefined || failure !== undefined
  const state = opening === path ? t('progress.working') : progress && t(`planFiles.${progress.of}`, progress)
  return (
    <button type="button" className={css.file} aria-disabled={isOff} onClick={() => isOff || onOpen(path)}>
      <span className={css.title}>{title}</span>
      <span className={css.end}>{state}</span>
      <span className={shared.caption}>{failure ? t(`errors.${failure.code}`) : path}</span>
      <span className={`${shared.caption} ${css.end}`}>{t('planFiles.changedAt', { time: new Date(changedAt) })}</span>
    </button>
  )
}

/** The workspace's likely plan files, each one click from being the session's plan. */
export function PlanFileList({ found: { files, older, stoppedShort }, ...row }: Props) {
  const { t } = useTranslation()
  return (
    <>
      {files.length === 0 ? (
        <p className={shared.caption}>{t('planFiles.none')}</p>
      ) : (
        <ul className={`${shared.list} ${runsCss.box} ${css.files}`} aria-label={t('planFiles.heading')}>
          {files.map(file => (
            <li key={file.path}>
              <FileRow file={file} {...row} />
            </li>
          ))}
        </ul>
      )}
      {stoppedShort && <Notice tone="warning">{t('planFiles.stoppedShort', { limit: LIMITS.searchedEntries })}</Notice>}
      <p className={shared.caption}>
        {older > 0 && t('planFiles.older', { count: older })} {t('planFiles.byPath')}
      </p>
    </>
  )
}
