import { useTranslation } from 'react-i18next'
import type { ChangedFile, Run } from '../../../host/contract.ts'
import { placedTitle } from '../../plan/runs.ts'
import changes from '../changes/changes.module.css'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import css from './diff.module.css'

interface Props {
  run: Run
  /** Without a position, the whole run is shown. */
  position?: number
  /** Absent until they have been read. */
  files?: ChangedFile[]
  onChange(position: number | undefined): void
}

const WHOLE_RUN = 'run'

/** Chooses between the whole run and one phase, and says how much that changed. */
export function ScopeBar({ run, position, files, onChange }: Props) {
  const { t } = useTranslation()
  const sum = (side: 'added' | 'deleted') => files!.reduce((total, file) => total + file[side], 0)
  const phases = run.phases.map((phase, at) => ({
    value: `${at}`,
    label: placedTitle(run, phase),
    disabled: phase.sessionId === null && phase.earlier.length === 0,
  }))
  return (
    <div className={css.toolbar}>
      {run.phased && (
        <Select
          aria-label={t('diff.scope')}
          value={`${position ?? WHOLE_RUN}`}
          options={[{ value: WHOLE_RUN, label: t('diff.wholeRun') }, ...phases]}
          onChange={scope => onChange(scope === WHOLE_RUN ? undefined : Number(scope))}
        />
      )}
      {files && files.length > 0 && (
        <p className={shared.caption}>
          {t('files.count', { count: files.length })} <span className={changes.added}>+{sum('added')}</span>{' '}
          <span className={changes.deleted}>−{sum('deleted')}</span>
        </p>
      )}
    </div>
  )
}
