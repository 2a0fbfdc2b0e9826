import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Asides as Facts, ChangedFile } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'
import { Commits } from './Commits.tsx'
import { Doubts } from './Doubts.tsx'
import { FileLine } from './FileLine.tsx'
import { FileList } from './FileList.tsx'

interface Props {
  asides: Facts
  /** On a phase's row each list is one folded line, unless it tells of a loss. */
  folded?: boolean
}

/** What happened beside the work's own changes. */
export function Asides({ asides: { doubts, vanished, byOthers, later, commits, switches }, folded }: Props) {
  const { t } = useTranslation()
  const branch = (name: string | null) => (name === null ? t('files.detached') : t('files.branch', { name }))

  const fold = (title: string, count: string, content: ReactNode, open = false) => (
    <details className={css.folded} open={open}>
      <summary className={shared.caption}>
        <span>{title}</span> · {count}
      </summary>
      {content}
    </details>
  )

  function listOf(name: 'vanished' | 'byOthers' | 'later', files: ChangedFile[]) {
    const title = t(`files.${name}`)
    const list = (
      <FileList heading={folded ? undefined : 'h4'} title={title} files={files}>
        {file => <FileLine file={file} />}
      </FileList>
    )
    return folded ? fold(title, t('files.count', { count: files.length }), list, name === 'vanished') : list
  }

  const gone = vanished?.map(path => ({ path, added: 0, deleted: 0 }))
  const made = t('files.commits')
  return (
    <>
      {doubts && <Doubts doubts={doubts} />}
      {gone && listOf('vanished', gone)}
      {byOthers && listOf('byOthers', byOthers)}
      {later && listOf('later', later)}
      {commits &&
        fold(made, t('files.commitCount', { count: commits.length }), <Commits title={made} commits={commits} />)}
      {switches?.map(({ from, to }, index) => (
        <p key={index} className={shared.caption}>
          {t('files.switched', { from: branch(from), to: branch(to) })}
        </p>
      ))}
    </>
  )
}
