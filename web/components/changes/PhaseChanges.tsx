import { useTranslation } from 'react-i18next'
import type { Changes, Run } from '../../../host/contract.ts'
import { CheckTag } from '../checks/CheckTag.tsx'
import { TestChanges } from '../checks/TestChanges.tsx'
import shared from '../controls/shared.module.css'
import { Asides } from './Asides.tsx'
import css from './changes.module.css'
import { FileLine } from './FileLine.tsx'
import { FileList } from './FileList.tsx'

interface Props {
  run: Run
  position: number
  /** Absent until they have been read. */
  changes?: Changes | null
  onOpen(path: string, afterFailure?: boolean): void
}

function whyEmpty({ gap, byOthers, later }: Changes) {
  if (gap) return 'noneSeen'
  return byOthers || later ? 'noneOwn' : 'none'
}

/** On a phase's row: what it changed, with the tests first. */
export function PhaseChanges({ run, position, changes, onOpen }: Props) {
  const { t } = useTranslation()
  const { number, state, tests } = run.phases[position]!
  const { undone } = run.undo.phases[position]!
  const isEmpty = changes?.files.length === 0 && !changes.vanished && state !== 'running'
  const others = changes?.files.filter(file => !tests.some(({ path }) => path === file.path)) ?? []
  if (!changes && !undone && tests.length === 0) return null
  return (
    <div className={css.phase}>
      {undone && <p className={shared.caption}>{t('undo.undone')}</p>}
      {tests.length > 0 && (
        <div className={css.tests}>
          <CheckTag label={t('check.tests.title')} tone="doubt" />
          <TestChanges title={t('check.tests.title')} tests={tests} changes={changes} onOpen={onOpen} />
        </div>
      )}
      {isEmpty && <p className={shared.caption}>{t(`files.${whyEmpty(changes)}`)}</p>}
      {run.phased && others.length > 0 && (
        <FileList title={t('files.ofPhase', { number })} files={others}>
          {file => <FileLine file={file} onOpen={onOpen} />}
        </FileList>
      )}
      {run.phased && changes && <Asides folded asides={changes} />}
    </div>
  )
}
