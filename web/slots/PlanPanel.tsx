import { useState } from 'react'
import type { DialogData } from '../../host/contract.ts'
import { FileNotices } from '../components/revision/FileNotices.tsx'
import { PlanNotices } from '../components/revision/PlanNotices.tsx'
import { PlanView } from '../components/revision/PlanView.tsx'
import { SaveForm } from '../components/revision/SaveForm.tsx'
import { problemOf } from '../failure.ts'
import { useRevision, useSavePlan, useUndo } from '../hooks/useRevision.ts'
import { useUnusedEdit } from '../hooks/useUnusedEdit.ts'
import { chosenText, defaultPlanPath } from '../plan/revision.ts'
import { discardUnusedEdit } from '../plan/typing.ts'

interface Props {
  data: DialogData
  /** Absent once the plan is approved: it can then only be read and saved. */
  onEdit?(): void
}

/** The plan at the top of the dialog, with what the user should know before running it. */
export function PlanPanel({ data, onEdit }: Props) {
  const { review, revising } = data
  const { title, text, hash } = chosenText(data)
  const unused = useUnusedEdit(data)
  const revision = useRevision(data)
  const undo = useUndo(data, used => revision.mutate({ kind: 'use', text: used }))
  const save = useSavePlan(review, hash)
  const [savingTo, setSavingTo] = useState<string>()
  function toggleSaving() {
    save.reset()
    setSavingTo(savingTo ? undefined : (revising.ownFile ?? defaultPlanPath(title, new Date())))
  }
  return (
    <>
      {onEdit && (
        <PlanNotices
          origin={data.origin}
          unreadable={revising.unreadable}
          earlierRevision={revising.earlierRevision}
          unusedEdit={unused !== undefined}
          undo={undo}
          busy={revision.isPending}
          onUseEarlier={earlier => revision.mutate({ kind: 'use', text: earlier.text })}
          onDiscardEarlier={() => revision.mutate({ kind: 'discard' })}
          onResumeEdit={onEdit}
          onDiscardUnused={() => discardUnusedEdit(data, unused!)}
        />
      )}
      {onEdit && <FileNotices stale={revising.stale} undated={revising.undated} />}
      <PlanView
        title={title}
        text={text}
        edits={revising.revision?.changes}
        draft={onEdit && revising.draft}
        onEdit={onEdit}
        onSave={toggleSaving}
      >
        {savingTo && (
          <SaveForm
            initialPath={savingTo}
            busy={save.isPending}
            saved={save.data?.path}
            problem={save.error ? problemOf(save.error) : undefined}
            onChange={save.reset}
            onSave={(path, overwrite) => save.mutate({ path, overwrite })}
          />
        )}
      </PlanView>
    </>
  )
}
