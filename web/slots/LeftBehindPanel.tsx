import { useTranslation } from 'react-i18next'
import { type DialogData, listedModel, type ModelChoice } from '../../host/contract.ts'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { UnusedModel } from '../components/dialog/UnusedModel.tsx'
import { LeftBehind } from '../components/revision/LeftBehind.tsx'
import { problemOf } from '../failure.ts'
import { type Settlement, useAmend } from '../hooks/useAmend.ts'
import { useCall } from '../hooks/useCall.ts'
import { useChanges, useKeptChoices } from '../hooks/useChoices.ts'
import { useUnsentNote } from '../hooks/useNote.ts'
import { useUnusedEdit } from '../hooks/useUnusedEdit.ts'
import { unusedModel } from '../plan/left-behind.ts'
import { choiceName } from '../plan/names.ts'
import { noteWithComments } from '../plan/revision.ts'
import { replaceUnsavedComment, replaceUnusedEdit, unsavedComments } from '../plan/typing.ts'

/** What an approved plan started without, each with the ways to send it after all or to drop it. */
export function LeftBehindPanel({ data }: { data: DialogData }) {
  const { t } = useTranslation()
  const { review, standing, revising } = data
  const call = useCall()
  const kept = useKeptChoices()
  const amend = useAmend(review)
  const typing = useUnusedEdit(data)
  const note = useUnsentNote(data)
  const model = unusedModel(data, useChanges(data))
  const ran = standing.state === 'executed'
  const edit = ran ? revising.earlierRevision : null
  const unsaved = unsavedComments(data).map(({ comment }) => ({ ...comment, quote: '' }))
  const comments = [...revising.comments, ...unsaved].filter(
    ({ text }) => ran && text && !data.sentNote?.includes(text),
  )
  const commentsText = noteWithComments('', comments, t)

  async function forgetComments() {
    for (const { anchor } of unsaved) replaceUnsavedComment(data, anchor)
    for (const { quote: _quote, ...comment } of revising.comments)
      await call('revision.comment', { review, comment: { ...comment, text: '' }, replaces: comment.text })
  }

  const actions = (sending: Settlement, discard = sending.forget) => ({
    busy: amend.isPending,
    onSend: ran && standing.sessionId === review.sessionId ? () => amend.mutate(sending) : undefined,
    onDiscard: () => amend.mutate({ forget: discard }),
  })

  function nameOf(choice: ModelChoice) {
    const listed = listedModel(data.catalog, choice)
    return listed ? choiceName(t, listed, choice.effort) : choice.model
  }

  const sent = amend.isSuccess ? amend.variables.send : undefined
  return (
    <>
      {amend.error && <ProblemNotice problem={problemOf(amend.error)} />}
      {sent && <Notice>{t(sent.model ? 'leftBehind.switched' : 'leftBehind.sent')}</Notice>}
      {model && (
        <UnusedModel
          chosen={nameOf(model)}
          current={nameOf(data.currentModel)}
          busy={amend.isPending}
          onSwitch={() => amend.mutate({ send: { model }, forget: () => kept.forget(data) })}
          onKeep={() => kept.forget(data)}
        />
      )}
      {edit && (
        <LeftBehind
          what="edit"
          text={edit.text}
          {...actions({ send: { revision: edit.hash } }, () =>
            call('revision.discard', { review, replaces: edit.hash }),
          )}
        />
      )}
      {comments.length > 0 && (
        <LeftBehind
          what="comments"
          text={commentsText}
          {...actions({ send: { note: commentsText }, forget: forgetComments })}
        />
      )}
      {note && (
        <LeftBehind what="note" text={note.text} {...actions({ send: { note: note.text }, forget: note.onDiscard })} />
      )}
      {typing && <LeftBehind what="typing" text={typing.text} onDiscard={() => replaceUnusedEdit(data, typing.text)} />}
    </>
  )
}
