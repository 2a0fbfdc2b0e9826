/** Drops the steps that have been taken back, so that no commit holds them, and no later one has to revert them. */
import type { Version } from '../checkpoints/trees.ts'
import { isSameToGit } from './disk.ts'
import type { Step } from './steps.ts'

function withoutReinstated(steps: Step[]): Step[] {
  const kept: Step[] = []
  for (const step of steps) {
    const last = kept.at(-1)
    if (step.stretch.isUndo && last?.stretch.isUndo && isSameToGit(last.before, step.after)) kept.pop()
    else kept.push(step)
  }
  return kept
}

/** These are one path's uncommitted steps. An undo of what is committed already stays, as a change of its own. */
export function withoutUndone(steps: Step[]): Step[] {
  const kept: Step[] = []
  for (const step of withoutReinstated(steps)) {
    const first = step.stretch.isUndo ? kept.findLastIndex(({ before }) => isSameToGit(before, step.after)) : -1
    if (first >= 0) kept.length = first
    else kept.push(step)
  }
  return kept
}

/** Returns one path's steps without those that somebody has discarded, as far as the file on disk shows that. */
export function withoutDiscarded(steps: Step[], now: Version | undefined): Step[] {
  const last = steps.at(-1)
  if (!last || isSameToGit(last.after, now)) return steps
  const first = steps.findLastIndex(({ before }) => isSameToGit(before, now))
  if (first >= 0) return steps.slice(0, first)
  // A file that is there again must not be removed from the repository.
  return last.after ? steps : steps.slice(0, -1)
}

/** Tells whether an undo has brought back a file with lines that neither git nor the work ever had. */
export function restoresOthers(step: Step, all: Step[]): boolean {
  const isKnown = ({ stretch, headBefore, is }: Step): boolean => !stretch.isUndo && [headBefore, is].includes(step.is)
  return step.stretch.isUndo === true && !step.before && !step.origin && !all.some(isKnown)
}
