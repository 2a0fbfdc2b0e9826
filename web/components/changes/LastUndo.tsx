import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { FileList } from './FileList.tsx'
import { RepositoriesNotice } from './RepositoriesNotice.tsx'

/** Says what was undone, for as long as that can be taken back, and where an undo fell short. */
export function LastUndo({ run, onReinstate }: { run: Run; onReinstate(): void }) {
  const { t, i18n } = useTranslation()
  const { reinstate: last, failure, notBroughtBack } = run.undo
  const timeOf = (at: number) =>
    new Date(at).toLocaleString(i18n.resolvedLanguage, { dateStyle: 'medium', timeStyle: 'short' })
  return (
    <>
      {failure && <ProblemNotice problem={failure} tone="warning" title={t('undo.notCarriedOut')} />}
      {notBroughtBack.length > 0 && (
        <Notice tone="warning">
          <p>{t('undo.reinstate.leftAlone', { count: notBroughtBack.length })}</p>
          <FileList title={t('undo.reinstate.notBroughtBack')} files={notBroughtBack.map(path => ({ path }))} />
        </Notice>
      )}
      {last?.repositories && <RepositoriesNotice repositories={last.repositories} />}
      {last && (
        <Notice
          actions={
            <Button size="sm" variant="outline" aria-haspopup="dialog" onClick={onReinstate}>
              {t('undo.reinstate.open')}
            </Button>
          }
        >
          {t(run.phased ? 'undo.lastPhase' : 'undo.lastRun', {
            number: run.phases[last.position]!.number,
            time: timeOf(last.at),
          })}
        </Notice>
      )}
    </>
  )
}
