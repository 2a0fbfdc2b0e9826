import { useTranslation } from 'react-i18next'
import type { CommitPreview, Run } from '../../host/contract.ts'
import { CommitChoices } from '../components/commits/CommitChoices.tsx'
import { CommitField } from '../components/commits/CommitField.tsx'
import { LeftOut } from '../components/commits/LeftOut.tsx'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Progress } from '../components/controls/Progress.tsx'
import shared from '../components/controls/shared.module.css'
import { Button } from '../dsh/primitives.tsx'
import { useCommit, useCommitDraft, useCommitPreview } from '../hooks/useCommit.ts'
import { choicesIn, commitsIn } from '../plan/commit-draft.ts'
import { joinSentences } from '../plan/sentences.ts'
import { verdictOf } from '../plan/status.ts'

interface Props {
  sessionId: string
  run: Run
  onClose(): void
}

/** Brings a refusal into view, since the button that met it may be far below. */
const reveal = (notice: HTMLElement | null) => notice?.scrollIntoView({ block: 'nearest' })

export function CommitDialog({ sessionId, run, onClose }: Props) {
  const { t } = useTranslation()
  const { draft, change, forgetDraft } = useCommitDraft(run.ref)
  const { withUnsure } = draft
  const { commit, underWay, problem, forgetProblem } = useCommit(sessionId, () => {
    forgetDraft()
    onClose()
  })
  // A commit changes the run on its way, and the dialog must go on showing what was agreed to. A failure shows the new state.
  const query = useCommitPreview(sessionId, run.ref, withUnsure, !underWay)
  const preview = query.error ? undefined : query.data
  const commits = preview ? commitsIn(draft, preview) : []
  const isNameRefused = problem?.code === 'branch-invalid' || problem?.code === 'branch-taken'
  const isFilledIn = commits.length > 0 && commits.every(({ message }) => message.trim() !== '')
  const isReady = preview && !preview.obstacle && !query.isPlaceholderData && isFilledIn && !underWay
  // The tab's verdict may be older than the files, and the preview's is not.
  const verdict = preview && verdictOf(t, { ...run, verdict: preview.verdict })
  const lookAgain = (
    <Button size="sm" variant="outline" onClick={() => query.refetch()}>
      {t('common.tryAgain')}
    </Button>
  )

  function confirm(shown: CommitPreview) {
    const { onNewBranch, branchName } = choicesIn(draft, shown)
    const messages = commits.map(({ message }) => message)
    commit({ run: run.ref, withUnsure, digest: shown.digest, messages, branch: onNewBranch ? branchName : undefined })
  }

  function form(shown: CommitPreview) {
    if (shown.each.length === 0) return <Notice>{t('errors.nothing-to-commit')}</Notice>
    const { omitted, unsure, all } = shown
    const isPartial = omitted.length > 0 || (unsure && !withUnsure) || all.files.some(file => file.shared)
    return (
      <>
        <CommitChoices
          preview={shown}
          choices={choicesIn(draft, shown)}
          isNameRefused={isNameRefused}
          onChange={changed => {
            if (isNameRefused) forgetProblem()
            change(changed)
          }}
        />
        <p className={shared.caption}>
          {joinSentences([
            t('commits.promise', { directory: shown.directory }),
            shown.signs && t('commits.signed'),
            shown.verdict?.isGreen && isPartial && t('commits.checkedWithMore'),
          ])}
        </p>
        {commits.length === 0 && <Notice>{t('commits.cancelled')}</Notice>}
        {commits.map(({ key, position, message, files }) => (
          <CommitField
            key={key}
            number={position === undefined ? undefined : run.phases[position]?.number}
            message={message}
            files={files}
            onChange={typed => change({ messages: { ...draft.messages, [key]: typed } })}
          />
        ))}
      </>
    )
  }

  return (
    // It stays until the host has answered, so that a failure is seen.
    <DialogFrame title={t('commits.title')} closeLabel={t('common.close')} onClose={() => underWay || onClose()}>
      <DialogBody>
        {problem && problem.code !== preview?.obstacle?.code && (
          <div ref={reveal}>
            <ProblemNotice problem={problem} />
          </div>
        )}
        {preview?.obstacle && <ProblemNotice problem={preview.obstacle} actions={lookAgain} />}
        {!preview?.verdict?.isGreen && commits.length > 0 && (
          <Notice tone="warning">{verdict ? t('commits.notGreen', { verdict }) : t('commits.unfinished')}</Notice>
        )}
        {run.comments.length > 0 && commits.length > 0 && (
          <Notice>{t('commits.unsentComments', { count: run.comments.length })}</Notice>
        )}
        {preview ? (
          <>
            <LeftOut {...preview} withUnsure={withUnsure} onUnsure={included => change({ withUnsure: included })} />
            {form(preview)}
          </>
        ) : (
          <Loading query={query} />
        )}
      </DialogBody>
      <DialogFooter>
        <Button disabled={underWay} onClick={onClose}>
          {t('common.cancel')}
        </Button>
        {underWay && <Progress>{t('commits.underWay')}</Progress>}
        <Button variant="primary" disabled={!isReady} onClick={() => isReady && confirm(preview)}>
          {t('commits.confirm')}
        </Button>
      </DialogFooter>
    </DialogFrame>
  )
}
