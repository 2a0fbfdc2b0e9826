import { useTranslation } from 'react-i18next'
import type { CommitPreview } from '../../../host/contract.ts'
import { Doubts } from '../changes/Doubts.tsx'
import { FileList } from '../changes/FileList.tsx'
import { NoCheckpoints } from '../changes/NoCheckpoints.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'

interface Props extends Pick<CommitPreview, 'omitted' | 'submodules' | 'unsure' | 'gap'> {
  withUnsure: boolean
  onUnsure(included: boolean): void
}

/** What the run changed and the commits do not hold, and why. */
export function LeftOut({ omitted, submodules, unsure, gap, withUnsure, onUnsure }: Props) {
  const { t } = useTranslation()
  const reasons = [...new Set(omitted.map(({ reason }) => reason))]
  return (
    <>
      {gap && (
        <Notice tone="warning">
          <NoCheckpoints gap={gap} missedBy="commit" />
        </Notice>
      )}
      {omitted.length > 0 && (
        <Notice tone="warning">
          <p className={shared.heading}>{t('commits.omitted.title', { count: omitted.length })}</p>
          {reasons.map(reason => (
            <div key={reason}>
              <p className={shared.caption}>{t(`commits.omitted.${reason}`)}</p>
              <FileList title={t(`commits.omitted.${reason}`)} files={omitted.filter(file => file.reason === reason)} />
            </div>
          ))}
        </Notice>
      )}
      {submodules.length > 0 && <Notice>{t('commits.submodules', { names: submodules.join(' · ') })}</Notice>}
      {unsure && (
        <Notice tone="warning">
          <label className={shared.choice}>
            <input type="checkbox" checked={withUnsure} onChange={event => onUnsure(event.target.checked)} />
            {t('commits.unsure.include', { count: unsure.paths.length })}
          </label>
          <Doubts doubts={unsure.doubts} />
          <FileList title={t('commits.unsure.files')} files={unsure.paths.map(path => ({ path }))} />
        </Notice>
      )}
    </>
  )
}
