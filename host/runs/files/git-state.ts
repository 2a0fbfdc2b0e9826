/** What an undo needs to know of git. It takes back files, and never a commit, a branch or what is staged. */
import type { Commit, Failure } from '../../contract.ts'
import { madeCommits, type StoredCommit } from '../model/commits.ts'
import type { Run } from '../model/run.ts'
import { authorOf, type PlacedPair, type Span } from '../model/spans.ts'
import type { FileServices } from './services.ts'

type Needs = Pick<FileServices, 'dsh' | 'checkpoints'>

/** These are the spans of some work in one checkout, oldest first, or the pair that an undo wrote there. */
type Pairs = (PlacedPair & Partial<Span>)[]

const hasSwitched = ({ headBefore, headAfter }: Partial<Span>): boolean =>
  headBefore !== undefined && headAfter !== undefined && headBefore.branch !== headAfter.branch

/** Returns the branch on which the files were last worked on: null for a detached HEAD, and undefined if unknown. */
function branchOf(pairs: Pairs): string | null | undefined {
  const undone = pairs.filter(pair => authorOf(pair) !== 'others' && pair.amends === undefined)
  const changing = undone.filter(pair => pair.before !== pair.after || hasSwitched(pair))
  // The user may have switched before a later turn, beside a background job, or while DSH was down.
  const last = changing.findLast(({ by, later, interrupted }) => !by && !later && !interrupted)
  if (last) return last.headAfter ? last.headAfter.branch : last.branch
  return changing[0]?.headBefore?.branch
}

export async function currentBranch({ checkpoints }: Needs, directory: string): Promise<string | null | undefined> {
  return (await checkpoints.heads.headOf(directory))?.branch
}

const commitsIn = (run: Run, directory: string): StoredCommit[] =>
  madeCommits(run).filter(commit => commit.directory === directory)

/** On another branch, an undo would write the first branch's files into that. */
export async function obstacleOfBranch(
  services: Needs,
  run: Run,
  directory: string,
  pairs: Pairs,
): Promise<Failure | null> {
  const [worked, now] = [branchOf(pairs), await currentBranch(services, directory)]
  // A commit on a new branch takes the work there.
  const committed = commitsIn(run, directory).at(-1)
  if (worked === undefined || now === undefined || worked === now || committed?.branch === now) return null
  const wanted = committed ? committed.branch : worked
  return wanted === null ? { code: 'on-a-branch', detail: now! } : { code: 'other-branch', detail: wanted }
}

/**
 * Returns the commits that were made since the work of these sessions began, by anybody, and that are still in the
 * branch. The reflog shows only the last of those that one click on Commit made, so those come from the run.
 */
export async function commitsThatStay(
  { dsh, checkpoints }: Needs,
  { run, sessionIds }: { run: Run; sessionIds: string[] },
  directory: string,
  pairs: Pairs,
): Promise<Commit[]> {
  const since = pairs.find(pair => authorOf(pair) !== 'others')?.headBefore
  const own = commitsIn(run, directory)
    .filter(commit => commit.sessionIds.some(id => sessionIds.includes(id)))
    .map(({ id, subject }) => ({ id, subject }))
  try {
    const logged = since ? await checkpoints.heads.commitsSince(directory, since) : []
    const made = [...logged.filter(({ id }) => !own.some(commit => commit.id === id)), ...own]
    const held = await checkpoints.heads.holdsCommits(
      directory,
      made.map(({ id }) => id),
    )
    return made.filter(({ id }) => held.includes(id))
  } catch (error) {
    // An undo is most needed after an executor has wrecked the repository.
    dsh.warn(`could not read the commits in ${directory}: ${String(error)}`)
    return [...pairs.flatMap(({ commits = [] }) => commits), ...own]
  }
}
