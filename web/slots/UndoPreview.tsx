import type { RunRef } from '../../host/contract.ts'
import { OtherRuns } from '../components/changes/OtherRuns.tsx'
import { UndoFiles } from '../components/changes/UndoFiles.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { useRunFiles } from '../hooks/useRuns.ts'
import type { UndoPreviewing } from '../hooks/useUndo.ts'

interface Props {
  sessionId: string
  run: RunRef
  previewing: UndoPreviewing
  onOpenSession(sessionId: string): void
}

/** All that the user should see before an undo, whether it stands alone or comes before a start. */
export function UndoPreview({ sessionId, run, previewing, onOpenSession }: Props) {
  const { query, preview, ticked, tick } = previewing
  const others = useRunFiles(sessionId, run).data?.others ?? []
  if (!preview) return <Loading query={query} />
  return (
    <>
      {preview.obstacle && <ProblemNotice problem={preview.obstacle} />}
      <OtherRuns runs={others} why="undone" onOpenSession={onOpenSession} />
      <UndoFiles preview={preview} ticked={ticked} onTick={tick} />
    </>
  )
}
