/** Commits a run's own changes, at the user's click. */
import { freeBranchName } from '../../commits/branches.ts'
import { type Made, makeCommits, previewCommits } from '../../commits/commits.ts'
import type { Sandbox } from '../../commits/git.ts'
import type { CommitPreview, CommitRequest, Failure, RunCommit } from '../../contract.ts'
import { orRefuse, Refusal, refuseIf } from '../../contract/refusal.ts'
import { type Dsh, REVIEWED_PERMISSION } from '../../dsh/port.ts'
import type { PlanLock } from '../engine/engine.ts'
import { isAtWork } from '../model/attempts.ts'
import { madeCommits, shownCommit, type StoredCommit } from '../model/commits.ts'
import { isInTransit } from '../model/offers.ts'
import { phaseNamesOf, type Run } from '../model/run.ts'
import { statusOf } from '../model/status.ts'
import { summaryOf } from '../view/view.ts'
import { spansOf, unseenIn } from './attempt-spans.ts'
import { committableOf } from './committable.ts'
import { withPassesCompared } from './passes.ts'
import { obstacleIn } from './prepare-undo.ts'
import type { FileServices } from './services.ts'

/** An executor that ran without a sandbox and without a reviewer has nothing to gain from git's doing the same. */
function sandboxFor(dsh: Dsh, { setup: { permission } }: Run): Sandbox {
  const hadFullAccess = permission?.sandbox === 'danger-full-access' && permission.id !== REVIEWED_PERMISSION
  return { run: dsh.runConfined, mayRunUnconfined: hadFullAccess || dsh.permissions().length === 0 }
}

function busyIn({ runs }: FileServices, run: Run): Failure | null {
  const obstacle = obstacleIn(runs, run)
  return obstacle && { ...obstacle, code: 'commit-while-at-work' }
}

/** Returns the run once the checkpoint after its last turn is on record, and its passes are compared with the files. */
async function upToDate(services: FileServices, { ref }: Run): Promise<Run> {
  const { runs, engine } = services
  await engine.checkpointed(ref)
  const run = runs.get(ref)
  if (!run || isInTransit(statusOf(run))) throw new Refusal('run-changed')
  return run.attempts.some(isAtWork) ? run : withPassesCompared(services, run)
}

/** The messages use only the plan's own words, so they are in its language. */
function messageFor(run: Run, positions: number[]): string {
  const names = phaseNamesOf(run)
  // A phase that was undone may have been withdrawn since.
  const titles = [...new Set(positions)].map(position => names[position]?.title ?? run.title)
  if (titles.length === 1) return titles[0] === run.title ? run.title : `${titles[0]}\n\n${run.title}`
  const listed = titles.filter(title => title !== run.title).map(title => `- ${title}`)
  return [run.title, '', ...listed].join('\n').trimEnd()
}

export async function previewCommit(services: FileServices, asked: Run, withUnsure: boolean): Promise<CommitPreview> {
  const run = await upToDate(services, asked)
  const { work, parts, elsewhere, unsure, gap } = await committableOf(services, run, withUnsure)
  const { head, branches, files, omitted, signs, digest, ...preview } = await previewCommits(
    sandboxFor(services.dsh, run),
    work,
  )
  const each = preview.parts.map(({ part, files }) => {
    const { position } = parts[part]!
    return { position, files, message: messageFor(run, [position]) }
  })
  // A new repository has no other branch to merge into.
  const proposed = head.commit !== null && (head.branch === null || branches.defaults.includes(head.branch))
  return {
    directory: work.directory,
    branch: head.branch,
    newBranch: { name: freeBranchName(branches, run.title), proposed },
    each,
    all: {
      files,
      message: messageFor(
        run,
        each.map(({ position }) => position),
      ),
    },
    omitted: [...omitted, ...elsewhere],
    submodules: (await unseenIn(services, run, (await spansOf(services, run, run.attempts)).spans)).submodules,
    unsure,
    gap,
    verdict: summaryOf(run).verdict,
    signs,
    obstacle: busyIn(services, run) ?? preview.obstacle,
    digest,
  }
}

/** Returns the ids of those that HEAD's history holds. One request's commits are all in one checkout. */
async function heldOf({ checkpoints }: FileServices, commits: StoredCommit[]): Promise<string[]> {
  const ids = commits.map(({ id }) => id)
  return commits[0] ? checkpoints.heads.holdsCommits(commits[0].directory, ids) : []
}

/** Asks git whether the commits got onto their branch, after a failure or a crash. The caller holds the plan's lock. */
export async function settleCommits(services: FileServices, { ref }: Run): Promise<void> {
  const pending = services.runs.get(ref)?.commits?.filter(commit => commit.pending) ?? []
  if (pending.length > 0) services.engine.dispatch(ref, { type: 'committed', held: await heldOf(services, pending) })
}

export async function commit(
  services: FileServices,
  lock: PlanLock,
  asked: Run,
  request: CommitRequest,
): Promise<RunCommit[]> {
  const { dsh, engine } = services
  const { digest, messages, branch, withUnsure } = request
  await settleCommits(services, asked)
  const run = await upToDate(services, asked)
  const earlier = madeCommits(run).filter(commit => commit.request === digest)
  const held = await orRefuse('git-failed', () => heldOf(services, earlier))
  if (held.length > 0) return earlier.filter(({ id }) => held.includes(id)).map(shownCommit)

  refuseIf(busyIn(services, run))
  const { work, parts } = await committableOf(services, run, withUnsure)
  const recordsOf = (made: Made): StoredCommit[] =>
    made.commits.map(({ parts: own, ...one }) => {
      const sessionIds = own.flatMap(part => parts[part]!.sessionIds)
      return { ...one, branch: made.branch, directory: work.directory, sessionIds, request: digest, pending: true }
    })
  async function announce(made: Made): Promise<void> {
    // Signing can take long enough for an executor to have begun.
    refuseIf(busyIn(services, run))
    await engine.dispatch(run.ref, { type: 'committing', commits: recordsOf(made) }, lock)
  }
  try {
    const made = await makeCommits(sandboxFor(dsh, run), work, { digest, messages, branch, announce })
    engine.dispatch(run.ref, { type: 'committed', held: made.commits.map(({ id }) => id) })
    return recordsOf(made).map(shownCommit)
  } finally {
    await settleCommits(services, run)
  }
}
