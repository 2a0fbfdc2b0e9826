import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Revising } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import css from './FileNotices.module.css'

const FileList = ({ label, children }: { label: string; children: ReactNode }) => (
  <ul className={`${shared.list} ${css.files}`} aria-label={label} tabIndex={0}>
    {children}
  </ul>
)

/** What has happened to the files that a plan names. */
export function FileNotices({ stale, undated }: Pick<Revising, 'stale' | 'undated'>) {
  const { t } = useTranslation()
  return (
    <>
      {stale.length > 0 && (
        <Notice tone="warning">
          <p>{t('stale.notice')}</p>
          <FileList label={t('stale.list')}>
            {stale.map(({ path, deleted }) => (
              <li key={path}>
                <code>{path}</code>
                {deleted && t('stale.deleted')}
              </li>
            ))}
          </FileList>
        </Notice>
      )}
      {undated && (
        <div className={`${shared.caption} ${css.undated}`}>
          <p>{t('stale.undated', { since: undated.since })}</p>
          {undated.absent.length > 0 && <p>{t('stale.absent')}</p>}
          {undated.absent.length > 0 && (
            <FileList label={t('stale.absentList')}>
              {undated.absent.map(path => (
                <li key={path}>
                  <code>{path}</code>
                </li>
              ))}
            </FileList>
          )}
        </div>
      )}
    </>
  )
}
