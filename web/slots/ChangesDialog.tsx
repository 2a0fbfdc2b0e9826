import { useMemo, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, Slot, UndoOutcome } from '../../host/contract.ts'
import { Asides } from '../components/changes/Asides.tsx'
import { NoCheckpoints } from '../components/changes/NoCheckpoints.tsx'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { Comments } from '../components/diff/Comments.tsx'
import css from '../components/diff/diff.module.css'
import { DiffBrowser } from '../components/diff/DiffBrowser.tsx'
import { type Scope, ScopeBar } from '../components/diff/ScopeBar.tsx'
import { SendComments } from '../components/diff/SendComments.tsx'
import { SentComments } from '../components/diff/SentComments.tsx'
import { Button } from '../dsh/primitives.tsx'
import { useLineComments } from '../hooks/useLineComments.ts'
import { isUnreachable, useRunFiles } from '../hooks/useRuns.ts'
import { changesIn, filesToReview } from '../plan/files-to-review.ts'
import { FileChanges, type FileView } from './FileChanges.tsx'
import { FileUndone } from './FileUndone.tsx'
import { StartDialog } from './StartDialog.tsx'
import { UndoDialog } from './UndoDialog.tsx'

/** Without a path, it opens at the first file. */
export interface ChangesTarget extends Scope {
  path?: string
}

interface Props {
  sessionId: string
  run: Run
  opened: ChangesTarget
  onOpenSession(sessionId: string): void
  /** A phase of fixes has started. */
  onStarted(): void
  onClose(): void
}

/** Review changes: all that the run or one of its phases changed, as one diff. */
export function ChangesDialog({ sessionId, run, opened, onOpenSession, onStarted, onClose }: Props) {
  const { t } = useTranslation()
  const [target, setTarget] = useState(opened)
  const [views, setViews] = useState<ReadonlyMap<string, FileView>>(new Map())
  const [undoing, setUndoing] = useState<string>()
  const [undone, setUndone] = useState<{ path: string; outcome: UndoOutcome }>()
  const notices = useRef<HTMLDivElement>(null)
  const query = useRunFiles(sessionId, run.ref)
  const lists = !query.error || isUnreachable(query.error) ? query.data : undefined
  const late = target.afterFailure ? lists?.phases[target.position!]?.afterFailure : undefined
  const afterFailure = late && true
  const position = (run.phased || late) && target.position! < run.count ? target.position : undefined
  const changes = useMemo(() => lists && changesIn(lists, position), [lists, position])
  const files = useMemo(
    () => filesToReview(late ?? changes?.files ?? [], position === undefined ? run.phases : [run.phases[position]!]),
    [late, changes, run.phases, position],
  )

  const { commenting, count, problem, flush } = useLineComments(sessionId, run)
  const { comments, editing } = commenting
  const takesComments = comments.length > 0 || (run.fixesObstacle !== 'ended' && run.fixesObstacle !== 'replaced')
  const elsewhere = comments.filter(({ path }) => !files.some(file => file.path === path))
  const sent = position === undefined ? undefined : run.phases[position]!.comments

  // The host offers the slot once it has the comments. The preview then keeps it, so that it can add only one phase.
  const [sending, setSending] = useState<Slot | 'saved'>()
  if (sending === 'saved' && (run.can.fixes || run.fixesObstacle || count === 0)) setSending(run.can.fixes ?? undefined)

  function showScope(scope: Scope) {
    // An open comment would be drawn anew, and take the focus from the list of scopes.
    commenting.onEdit(undefined)
    setTarget(scope)
  }

  // The button that asked has gone. The timer comes after the one with which its dialog gives the focus back.
  const keepFocus = () => setTimeout(() => setTimeout(() => notices.current?.focus()))

  const before = late ? (
    <p className={shared.caption}>{t('diff.afterFailure.about')}</p>
  ) : (
    <>
      {sent && <SentComments comments={sent} />}
      {elsewhere.length > 0 && <Comments {...commenting} comments={elsewhere} apart />}
      {changes?.gap && <NoCheckpoints gap={changes.gap} />}
      {changes?.fileToolsOnly && <p className={shared.caption}>{t('files.fileToolsOnly')}</p>}
      {run.state === 'running' && <p className={shared.caption}>{t('files.soFar')}</p>}
      {files.length === 0 && <p className={shared.caption}>{t(changes?.gap ? 'files.noneSeen' : 'diff.none')}</p>}
    </>
  )
  const after = changes && !late && (
    <>
      {(changes.byOthers || changes.later || changes.vanished) && (
        <h3 className={shared.heading}>{t('diff.asides')}</h3>
      )}
      <Asides asides={changes} />
    </>
  )

  return (
    <DialogFrame wide title={t('diff.title')} closeLabel={t('common.close')} onClose={onClose}>
      <ScopeBar
        run={run}
        scope={{ position, afterFailure }}
        changes={lists?.phases}
        files={late ?? changes?.files}
        onChange={showScope}
      />
      <div ref={notices} className={css.notices} tabIndex={-1}>
        {problem && !(editing && problem.code === 'comment-too-long') && (
          <ProblemNotice
            problem={problem}
            title={t('lineComments.unsaved')}
            actions={
              <Button size="sm" variant="outline" onClick={() => flush()}>
                {t('common.tryAgain')}
              </Button>
            }
          />
        )}
        {undone && (
          <FileUndone
            sessionId={sessionId}
            run={run}
            {...undone}
            onBroughtBack={() => {
              setUndone(undefined)
              keepFocus()
            }}
          />
        )}
      </div>
      {lists ? (
        <DiffBrowser
          key={`${position} ${afterFailure}`}
          files={files}
          startAt={target.path}
          pinned={comments.find(({ id }) => id === editing)?.path}
          commented={new Set(comments.map(({ path }) => path))}
          byOthers={late ? undefined : changes?.byOthers?.length}
          before={before}
          after={after}
        >
          {(file, height) => (
            <FileChanges
              stamp={lists.stamp}
              scope={{ run: run.ref, position, afterFailure }}
              file={file}
              view={views.get(file.path) ?? {}}
              height={height}
              commenting={takesComments && !late ? commenting : undefined}
              onView={view => setViews(new Map(views).set(file.path, view))}
              onUndo={!late && run.undo.phases[position ?? 0]!.undo ? () => setUndoing(file.path) : undefined}
            />
          )}
        </DiffBrowser>
      ) : (
        <DialogBody>
          <Loading query={query} />
        </DialogBody>
      )}
      <DialogFooter>
        <Button onClick={onClose}>{t('diff.done')}</Button>
        {takesComments && !late && (
          <SendComments count={count} obstacle={run.fixesObstacle} onSend={() => flush(() => setSending('saved'))} />
        )}
      </DialogFooter>
      {typeof sending === 'object' && (
        <StartDialog
          sessionId={sessionId}
          run={run}
          kind="fixes"
          slot={sending}
          onStarted={onStarted}
          onClose={() => setSending(undefined)}
        />
      )}
      {undoing !== undefined && (
        <UndoDialog
          sessionId={sessionId}
          run={run}
          target={{ position, path: undoing }}
          onOpenSession={onOpenSession}
          onUndone={outcome => {
            setUndone({ path: undoing, outcome })
            setUndoing(undefined)
            keepFocus()
          }}
          onClose={() => setUndoing(undefined)}
        />
      )}
    </DialogFrame>
  )
}
