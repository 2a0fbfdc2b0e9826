import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ChangedFile, Run, RunFiles } from '../../host/contract.ts'
import { Diff } from '../components/changes/Diff.tsx'
import { FileLine } from '../components/changes/FileLine.tsx'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Select } from '../components/controls/Select.tsx'
import shared from '../components/controls/shared.module.css'
import { Button } from '../dsh/primitives.tsx'
import { useFileDiff } from '../hooks/useRuns.ts'
import { placedTitle } from '../plan/runs.ts'

/** Without a position, the file's change over the whole run. */
export interface DiffTarget {
  path: string
  position?: number
}

interface Props {
  sessionId: string
  run: Run
  files: RunFiles
  opened: DiffTarget
  onClose(): void
}

const WHOLE_RUN = 'run'

/** Those that have a diff, in the order of the list that they were opened from. */
function filesIn({ phases, asPlanned, unplanned, planFile }: RunFiles, position?: number): ChangedFile[] {
  const all = position === undefined ? [...asPlanned, ...unplanned, planFile ?? []].flat() : phases[position]?.files
  return all?.filter(({ status }) => status) ?? []
}

export function DiffDialog({ sessionId, run, files, opened, onClose }: Props) {
  const { t } = useTranslation()
  const [shown, show] = useState<DiffTarget & { whole?: boolean }>(opened)
  const { path, position } = shown
  const query = useFileDiff(sessionId, { run: run.ref, ...shown })
  const listed = filesIn(files, position)
  const index = listed.findIndex(file => file.path === path)
  const file = query.data?.file ?? listed[index]
  const scopes = [undefined, ...(run.phased ? run.phases.keys() : [])]
    .filter(scope => scope === position || filesIn(files, scope).some(other => other.path === path))
    .map(scope => ({
      value: `${scope ?? WHOLE_RUN}`,
      label: scope === undefined ? t('diff.wholeRun') : placedTitle(run, run.phases[scope]!),
    }))
  // It wraps round, since a button that is disabled under the keyboard loses the focus.
  const step = (by: number) => show({ position, path: listed.at((index + by) % listed.length)!.path })

  return (
    <DialogFrame title={t('diff.title')} closeLabel={t('common.close')} onClose={onClose}>
      <DialogBody>
        <div className={shared.row}>
          {run.phased && (
            <Select
              aria-label={t('diff.scope')}
              value={`${position ?? WHOLE_RUN}`}
              options={scopes}
              onChange={scope => show({ path, position: scope === WHOLE_RUN ? undefined : Number(scope) })}
            />
          )}
          <span className={shared.grow} />
          {listed.length > 1 && (
            <div className={shared.row}>
              <Button size="sm" onClick={() => step(-1)}>
                {t('diff.previous')}
              </Button>
              <Button size="sm" onClick={() => step(1)}>
                {t('diff.next')}
              </Button>
            </div>
          )}
        </div>
        <div role="status">{file && <FileLine file={file} />}</div>
        {query.data && !query.error ? (
          <Diff diff={query.data} onLoadWhole={() => show({ ...shown, whole: true })} />
        ) : (
          <Loading query={query} />
        )}
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>{t('diff.done')}</Button>
        {index >= 0 && (
          <span className={shared.caption}>{t('diff.place', { at: index + 1, total: listed.length })}</span>
        )}
      </DialogFooter>
    </DialogFrame>
  )
}
