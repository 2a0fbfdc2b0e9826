import { useDeferredValue, useEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DialogData } from '../../host/contract.ts'
import { DialogFooter } from '../components/controls/DialogFrame.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Editor } from '../components/revision/Editor.tsx'
import { Button, ChevronLeftIcon } from '../dsh/primitives.tsx'
import { problemOf } from '../failure.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useComments, useRevision, useSections } from '../hooks/useRevision.ts'
import { useUnusedEdit } from '../hooks/useUnusedEdit.ts'
import { asTyped, chosenText, problemWithText } from '../plan/revision.ts'

/** The longer the plan, the more it costs to draw again, so the longer the pause in typing that it waits for. */
const pauseFor = (text: string) => 200 + text.length / 200

interface Props {
  data: DialogData
  notices: ReactNode
  /** The user has chosen a text, having been told of any new draft. */
  onChosen(): void
  onBack(): void
}

/** Edits the plan and comments on it. */
export function EditStep({ data, notices, onChosen, onBack }: Props) {
  const { t } = useTranslation()
  const { review } = data
  const { close, report } = useFlow(review.sessionId)
  const unused = useUnusedEdit(review.sessionId)
  const chosen = asTyped(chosenText(data).text)
  const [start, setStart] = useState(unused.found ?? { of: review.planHash, text: chosen })
  // The field holds the text. Were it state, every key would draw the outline and the rendering again.
  const latest = useRef(start.text)
  const [settled, setSettled] = useState(start.text)
  const [typing, setTyping] = useState(false)
  const [notKept, setNotKept] = useState<string>()
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  useEffect(() => () => clearTimeout(timer.current), [])

  const problem = useMemo(() => problemWithText(settled), [settled])
  const sections = useSections(settled, problem?.code !== 'revision-too-long')
  const outlined = useDeferredValue(sections.data)
  const { comments, change: changeComment, flush } = useComments(review, data.revising.comments)
  const revision = useRevision(review, {
    before: flush,
    after({ kind }) {
      unused.discard()
      if (kind === 'send') close()
      else onChosen()
    },
  })

  function settle() {
    clearTimeout(timer.current)
    setSettled(latest.current)
    setTyping(false)
  }

  function type(text: string) {
    latest.current = text
    setTyping(true)
    clearTimeout(timer.current)
    timer.current = setTimeout(settle, pauseFor(text))
    try {
      if (text === chosen) unused.discard()
      else unused.keep({ of: start.of, text })
      setNotKept(undefined)
    } catch (error) {
      setNotKept(String(error))
    }
  }

  function submit(kind: 'use' | 'send') {
    settle()
    if (!problemWithText(latest.current)) revision.mutate({ kind, text: latest.current })
  }

  function takeNewDraft() {
    unused.discard()
    latest.current = chosen
    settle()
    setStart({ of: review.planHash, text: chosen })
  }

  const edited = settled !== asTyped(data.plan) || typing
  const busy = revision.isPending
  return (
    <>
      <Editor
        key={start.of}
        initialText={start.text}
        settledText={settled}
        outlined={outlined}
        problem={problem}
        comments={comments}
        onType={type}
        onComment={changeComment}
      >
        {notices}
        {start.of !== review.planHash && (
          <Notice
            tone="warning"
            actions={
              <Button size="sm" variant="outline" onClick={takeNewDraft}>
                {t('editor.takeNewDraft')}
              </Button>
            }
          >
            {t('editor.newDraft')}
          </Notice>
        )}
        {notKept && <Notice tone="warning">{t('editor.notKept', { reason: notKept })}</Notice>}
        {sections.error && (
          <ProblemNotice problem={problemOf(sections.error)} tone="warning" title={t('outline.failed')} />
        )}
      </Editor>
      <DialogFooter>
        <Button icon={<ChevronLeftIcon />} disabled={busy} onClick={() => flush().then(onBack, report)}>
          {t('dialog.back')}
        </Button>
        <Button
          disabled={busy || (!edited && !data.revising.revision)}
          onClick={() => revision.mutate({ kind: 'discard' })}
        >
          {t('editor.discard')}
        </Button>
        <Button variant="outline" disabled={busy || (!edited && comments.length === 0)} onClick={() => submit('send')}>
          {t('editor.send')}
        </Button>
        <Button variant="primary" disabled={busy} onClick={() => submit('use')}>
          {t('editor.use')}
        </Button>
      </DialogFooter>
    </>
  )
}
