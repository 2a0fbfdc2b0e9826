/** This file holds the versions of a run's plan, and what it knows of the plan's file. */
import type { Failure, LineComment, PlanEdit } from '../../contract.ts'
import type { Edition } from '../../plan/phases/rework.ts'
import type { Setup } from '../../storage/setup.ts'

export type FileReading = { plan: string } | { failure: Failure }

/** This is a phase that the user added for their comments on the run's changes. */
export interface Fixes {
  title: string
  comments: LineComment[]
  /** This is its check, or '' for none. */
  check: string
}

export interface Versioned {
  /** This is the text that runs, and whether that is the user's revision. */
  plan: string
  revised: boolean
  setup: Setup
  /**
   * The edits are listed oldest first. Each has the edition that it replaced, and how many phases had started by then.
   */
  edits?: (PlanEdit & { started: number; replaced: Edition })[]
  /** These phases follow the plan's own. While there are any, the plan is not edited, since that would move them. */
  fixes?: Fixes[]
  /**
   * This is the plan's file as it was at the start, or when the user last answered for it. If absent, it equals `plan`.
   */
  knownFile?: FileReading
  /**
   * This is the file's present text, if its remaining phases differ from both `knownFile`'s and the run's. It is never
   * stored, but read again.
   */
  changedFile?: FileReading
  /** These are the windows in which the plan is being edited. These are never stored. */
  editors?: string[]
}

export type VersionEvent =
  /** `answered` is the file as the user saw it before they decided. `altered` is as in `firstAltered`. */
  | ({ type: 'edited'; edition: Edition; started: number; altered?: number; answered?: FileReading } & PlanEdit)
  | { type: 'file-read'; changed: FileReading | undefined }
  | { type: 'file-declined'; answered: FileReading }
  | { type: 'editing'; editor: string; open: boolean }

/** The first version is 0. */
export const versionOf = ({ edits = [] }: Versioned): number => edits.length

/** Returns the plan and its phases as they were in a version. Only a run with phases has editions. */
export function editionAt({ plan, setup, edits }: Versioned, version: number = Infinity): Edition {
  const { division, checks, pauseAfter } = setup
  return edits?.[version]?.replaced ?? { plan, division: division!, checks, pauseAfter }
}

export function moveVersion<Run extends Versioned>(run: Run, event: VersionEvent): Run {
  switch (event.type) {
    case 'edited': {
      const { at, source, started, answered, edition } = event
      const { plan, division, checks, pauseAfter } = edition
      const knownFile = answered ?? run.knownFile ?? { plan: run.plan }
      return {
        ...run,
        plan,
        revised: run.revised || plan !== run.plan,
        setup: { ...run.setup, division, checks, pauseAfter },
        edits: [...(run.edits ?? []), { at, source, started, replaced: editionAt(run) }],
        knownFile: run.setup.planFile === undefined ? undefined : knownFile,
        changedFile: undefined,
      }
    }
    case 'file-read':
      return JSON.stringify(event.changed) === JSON.stringify(run.changedFile)
        ? run
        : { ...run, changedFile: event.changed }
    case 'file-declined':
      return { ...run, knownFile: event.answered, changedFile: undefined }
    case 'editing': {
      const { editors = [] } = run
      if (editors.includes(event.editor) === event.open) return run
      return {
        ...run,
        editors: event.open ? [...editors, event.editor] : editors.filter(other => other !== event.editor),
      }
    }
  }
}
