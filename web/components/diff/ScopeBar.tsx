import { useTranslation } from 'react-i18next'
import type { ChangedFile, Run, RunFiles } from '../../../host/contract.ts'
import { placedTitle } from '../../plan/runs.ts'
import changes from '../changes/changes.module.css'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import css from './diff.module.css'

export interface Scope {
  /** Without a position, the whole run is shown. */
  position?: number
  /** Only what the phase did to its tests after its check failed is shown. */
  afterFailure?: boolean
}

interface Props {
  run: Run
  scope: Scope
  /** The changes of each phase. */
  changes?: RunFiles['phases']
  /** Absent until they have been read. */
  files?: ChangedFile[]
  onChange(scope: Scope): void
}

const valueOf = ({ position, afterFailure }: Scope) => `${position ?? 'run'}${afterFailure ? '-after-failure' : ''}`

/** Chooses between the whole run and one phase, and says how much that changed. */
export function ScopeBar({ run, scope, changes: ofPhases, files, onChange }: Props) {
  const { t } = useTranslation()
  const sum = (side: 'added' | 'deleted') => files!.reduce((total, file) => total + file[side], 0)
  const ofEachPhase = run.phases.flatMap((phase, position) => {
    const title = placedTitle(run, phase)
    const whole = { position, label: title, disabled: phase.sessionId === null && phase.earlier.length === 0 }
    const label = run.phased ? t('diff.afterFailure.ofPhase', { number: phase.number }) : t('diff.afterFailure.ofRun')
    const late = { position, afterFailure: true, label }
    return [run.phased ? whole : [], ofPhases?.[position]?.afterFailure ? late : []].flat()
  })
  const choices: (Scope & { label: string; disabled?: boolean })[] = [{ label: t('diff.wholeRun') }, ...ofEachPhase]
  function choose(value: string) {
    const { position, afterFailure } = choices.find(choice => valueOf(choice) === value)!
    onChange({ position, afterFailure })
  }
  return (
    <div className={css.toolbar}>
      {choices.length > 1 && (
        <Select
          aria-label={t('diff.scope')}
          value={valueOf(scope)}
          options={choices.map(choice => ({ value: valueOf(choice), label: choice.label, disabled: choice.disabled }))}
          onChange={choose}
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
