/** What a plan's text offers a start: its phases, and its check. */
import type { CheckProposal, DialogData } from '../contract.ts'
import { wholeProposal } from '../plan/markdown/outline.ts'
import { sharedOutline } from '../plan/markdown/shared-outline.ts'
import { revisionOf } from '../revision/markup.ts'
import { obstacleToPhases } from '../runs/start/obstacles.ts'
import type { Services } from '../services.ts'
import type { Subject } from '../session/subject.ts'

type Needs = Pick<Services, 'dsh' | 'runs' | 'revisions'>

const chosenText = ({ revisions }: Needs, subject: Subject): string =>
  revisionOf(revisions, subject)?.text ?? subject.plan.plan

export function proposalFor(services: Needs, subject: Subject): CheckProposal | undefined {
  return obstacleToPhases(services) ? undefined : wholeProposal(sharedOutline(chosenText(services, subject)))
}

export function phasesFor(services: Needs, subject: Subject): DialogData['phases'] {
  const { phases: all, isShortList } = sharedOutline(chosenText(services, subject))
  const phases = all.filter(({ deferred }) => !deferred)
  if (phases.length === 0 || isShortList || obstacleToPhases(services)) return undefined
  return {
    count: phases.length,
    done: phases.filter(({ done }) => done).length,
    checked: phases.filter(({ done, check }) => check && !done).length,
  }
}
