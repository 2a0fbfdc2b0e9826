import type { RunRef } from '../../host/contract.ts'
import { OtherRuns } from '../components/changes/OtherRuns.tsx'
import { ProblemToast } from '../components/controls/ProblemToast.tsx'
import { useBeside } from '../hooks/useBeside.ts'
import { useChatLink } from '../hooks/useTabs.ts'

interface Props {
  sessionId: string
  /** The run that would go on. Absent before a plan's first. */
  run?: RunRef
  /** For a row of buttons. */
  brief?: boolean
  /** The user has followed the link. */
  onLeave?(): void
}

/** Goes wherever an executor can be started. */
export function Beside({ sessionId, run, brief, onLeave }: Props) {
  const others = useBeside(sessionId, run, !brief)
  const link = useChatLink(sessionId)
  function open(executor: string) {
    link.follow(executor)
    onLeave?.()
  }
  return (
    <>
      <OtherRuns runs={others} why="atWork" brief={brief} onOpenSession={open} />
      {link.problem && <ProblemToast problem={link.problem} onDone={link.reset} />}
    </>
  )
}
