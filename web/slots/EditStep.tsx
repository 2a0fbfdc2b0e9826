import { type ReactNode, useDeferredValue, useMemo, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { DialogData } from '../../host/contract.ts'
import { DialogFooter } from '../components/controls/DialogFrame.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Editor, type Jump } from '../components/revision/Editor.tsx'
import { EditorNotices } from '../components/revision/EditorNotices.tsx'
import { Outline } from '../components/revision/Outline.tsx'
import { Button, ChevronLeftIcon } from '../dsh/primitives.tsx'
import { problemOf } from '../failure.ts'
import { useComments } from '../hooks/useComments.ts'
import { useEditedText } from '../hooks/useEditedText.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useRevision, useSections } from '../hooks/useRevision.ts'
import { problemWithText } from '../plan/revision.ts'

interface Props {
  data: DialogData
  notices: ReactNode
  /** The user has chosen a text, having been told of any new draft. */
  onChosen(): void
  onBack(): void
}

/** Edits the plan and comments on it. Should another plan take its place, what was typed stays with the first. */
export function EditStep(props: Props) {
  return <Editing key={props.data.lineage} {...props} />
}

function Editing({ data, notices, onChosen, onBack }: Props) {
  const { t } = useTranslation()
  const { review } = data
  const { send, close, report } = useFlow(review.sessionId)
  const text = useEditedText(data)
  const { settled, edited, overtaken } = text
  const problem = useMemo(() => problemWithText(settled), [settled])
  const sections = useSections(review, settled, problem?.code !== 'revision-too-long')
  const jump = useRef<Jump>(null)
  const outlined = useDeferredValue(sections.data)
  const { comments, change: changeComment, flush } = useComments(data)
  const revision = useRevision(data, {
    before: flush,
    after({ kind }) {
      text.forget()
      if (kind === 'send') close()
      else onChosen()
    },
  })

  function submit(kind: 'use' | 'send') {
    const latest = text.settle()
    if (!problemWithText(latest)) revision.mutate({ kind, text: latest })
  }

  /** The choice also answers a refusal that is on show. */
  const choosing = (choose: () => void) => () => {
    choose()
    send({ type: 'stepped', step: 'edit' })
  }

  const busy = revision.isPending
  const blocked = busy || overtaken
  return (
    <>
      <Editor
        key={text.start.restarts}
        initialText={text.start.text}
        settledText={settled}
        outlined={outlined}
        problem={problem}
        jumpRef={jump}
        outline={
          <Outline
            sections={outlined?.sections ?? []}
            comments={outlined ? comments : []}
            onJump={({ line }) => jump.current!(line)}
            onComment={changeComment}
          />
        }
        onType={text.type}
      >
        {notices}
        <EditorNotices
          newDraft={text.newDraft}
          overtaken={overtaken}
          notKept={text.notKept}
          onDropOwn={choosing(text.dropOwn)}
          onKeepOwn={choosing(text.keepOwn)}
        />
        {sections.error && (
          <ProblemNotice problem={problemOf(sections.error)} tone="warning" title={t('outline.failed')} />
        )}
      </Editor>
      <DialogFooter>
        <Button icon={<ChevronLeftIcon />} disabled={busy} onClick={() => flush().then(onBack, report)}>
          {t('dialog.back')}
        </Button>
        <Button
          disabled={blocked || (!edited && !data.revising.revision)}
          onClick={() => revision.mutate({ kind: 'discard', typing: text.unused() })}
        >
          {t('editor.discard')}
        </Button>
        <Button
          variant="outline"
          disabled={blocked || (!edited && comments.length === 0)}
          onClick={() => submit('send')}
        >
          {t('editor.send')}
        </Button>
        <Button variant="primary" disabled={blocked} onClick={() => submit('use')}>
          {t('editor.use')}
        </Button>
      </DialogFooter>
    </>
  )
}
