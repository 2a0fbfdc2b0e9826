/** Previews and makes the commits of some work. It knows nothing of runs. */
import { toText } from '../checkpoints/paths.ts'
import { type Commit, type CommittedFile, countChars, type Failure, LIMITS, type OmittedFile } from '../contract.ts'
import { orRefuse, Refusal, refuseIf } from '../contract/refusal.ts'
import { digestOf } from '../hash.ts'
import { Locks } from '../locks.ts'
import { type Branches, branchesOf, requireFreeName } from './branches.ts'
import { difference, type Entries, updateIndex } from './entries.ts'
import { ownRepositoryOf, PLAIN_INDEX, type Sandbox, UsersGit } from './git.ts'
import { copyOf, readIndex, replacementFor } from './index-file.ts'
import { publish } from './publish.ts'
import { select, type Selection } from './selection.ts'
import { applySettings, type Settings } from './settings.ts'
import { signingConfig } from './signing.ts'
import { type Head, headOf, identityConfig, obstacleIn } from './standing.ts'
import type { Work } from './work.ts'

/** Paths start at the work's directory. */
export interface Contents {
  /** Each part that has something left to commit, in order. */
  parts: { part: number; files: CommittedFile[] }[]
  /** What one commit for all of them holds. */
  files: CommittedFile[]
  omitted: OmittedFile[]
}

export interface Preview extends Contents {
  head: Head
  branches: Branches
  signs: boolean
  obstacle: Failure | null
  digest: string
}

export interface Order {
  /** The preview's. */
  digest: string
  /** One for each of the preview's parts, or one for them all. */
  messages: string[]
  /** A branch to make and to switch to. */
  branch?: string
  /** Gets the commits before any branch has them. If it rejects, none ever does. */
  announce?(made: Made): Promise<void>
}

export interface Made {
  branch: string | null
  commits: (Commit & { parts: number[] })[]
}

/** One repository's worktrees share its refs. */
const repositories = new Locks()

function withGit<T>(
  sandbox: Sandbox,
  work: Work,
  trial: boolean,
  use: (git: UsersGit, settings: Settings) => Promise<T>,
): Promise<T> {
  return orRefuse('git-failed', () => {
    const repository = ownRepositoryOf(work.directory)
    return repositories.hold(repository.commonDirectory, async () => {
      const git = new UsersGit(sandbox, repository, { trial })
      try {
        return await use(git, await applySettings(git))
      } finally {
        await git.dispose()
      }
    })
  })
}

function contentsOf({ prefix, head, parts, tip, omitted, shared }: Selection): Contents {
  const shown = (path: string): string => toText(path.slice(prefix.length))
  function filesBetween(from: Entries, to: Entries): CommittedFile[] {
    return Array.from(difference(from, to), ([path, entry]) => {
      const status = from.has(path) ? 'modified' : 'added'
      return { path: shown(path), status: entry ? status : 'deleted', ...(shared.has(path) && { shared: true }) }
    })
  }
  const parents = [head, ...parts.values()]
  const all = Array.from(parts, ([part, entries], at) => ({ part, files: filesBetween(parents[at]!, entries) }))
  return {
    parts: all.filter(({ files }) => files.length > 0),
    files: filesBetween(head, tip),
    omitted: [...omitted.keys()].sort().map(path => ({ path: shown(path), reason: omitted.get(path)! })),
  }
}

/** Its first half is HEAD's. It leaves out the ids of new objects, which a filter may give anew each time. */
const digestFor = (head: Head, work: Work, contents: Contents): string =>
  digestOf(head) + digestOf([work.stretches, contents])

/** Leaves the repository as it is. */
export function previewCommits(sandbox: Sandbox, work: Work): Promise<Preview> {
  return withGit(sandbox, work, true, async (git, settings) => {
    const [head, branches, obstacle] = await Promise.all([headOf(git), branchesOf(git, settings), obstacleIn(git)])
    const contents = contentsOf(await select(git, settings, work, head.commit, copyOf(git, readIndex(git))))
    return { ...contents, head, branches, obstacle, signs: settings.signs, digest: digestFor(head, work, contents) }
  })
}

/** As `git commit -m` tidies one. A line that starts with `#` stays. */
function tidied(message: string): string {
  const lines = message.replaceAll('\0', '').split(/\r\n?|\n/)
  return lines
    .map(line => line.trimEnd())
    .join('\n')
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim()
}

function requireMessage(message: string): void {
  const [actual, limit] = [countChars(message), LIMITS.commitMessageChars]
  if (actual === 0) throw new Refusal('message-empty')
  if (actual > limit) throw new Refusal('message-too-long', { actual, limit })
}

interface Draft {
  parts: number[]
  message: string
  entries: Entries
}

function draftsOf(selection: Selection, { parts, files }: Contents, messages: string[]): Draft[] {
  const isOne = messages.length === 1
  if ((isOne ? files : parts).length === 0) throw new Refusal('nothing-to-commit')
  if (isOne) return [{ parts: parts.map(({ part }) => part), message: messages[0]!, entries: selection.tip }]
  if (messages.length !== parts.length) throw new Refusal('bad-request', { detail: 'messages' })
  return parts.map(({ part }, at) => ({ parts: [part], message: messages[at]!, entries: selection.parts.get(part)! }))
}

/** No branch has these commits yet. */
async function written(
  git: UsersGit,
  settings: Settings,
  from: { commit: string | null; entries: Entries },
  drafts: Draft[],
): Promise<Made['commits']> {
  const call = { index: git.newIndex(), config: PLAIN_INDEX }
  const { signs } = settings
  const config = { ...identityConfig(), ...(signs && signingConfig(git, settings)), 'i18n.commitEncoding': 'UTF-8' }
  const commits: Made['commits'] = []
  let parent = from
  await git.run(['read-tree', from.commit ?? '--empty'], call)
  for (const { parts, message, entries } of drafts) {
    await updateIndex(git, difference(parent.entries, entries), call)
    const args = ['commit-tree', await git.text(['write-tree'], call), ...(parent.commit ? ['-p', parent.commit] : [])]
    // Unlike `git commit`, this command signs only when it is told to.
    const signing = signs ? { args: [...args, '-S'], failure: 'signing-failed' as const } : { args }
    const id = await git.text(signing.args, { config, input: `${message}\n`, failure: signing.failure })
    commits.push({ id, subject: message.split('\n')[0]!, parts })
    parent = { commit: id, entries }
  }
  return commits
}

/** Makes all of the commits or none. The same order a second time finds that HEAD has moved. */
export function makeCommits(sandbox: Sandbox, work: Work, order: Order): Promise<Made> {
  return withGit(sandbox, work, false, async (git, settings) => {
    const [messages, branch] = [order.messages.map(tidied), order.branch?.trim()]
    messages.forEach(requireMessage)
    const [head, obstacle] = await Promise.all([headOf(git), obstacleIn(git)])
    refuseIf(obstacle)
    if (!order.digest.startsWith(digestOf(head))) throw new Refusal('head-moved')
    if (branch !== undefined) await requireFreeName(git, await branchesOf(git, settings), branch)

    const found = readIndex(git)
    const selection = await select(git, settings, work, head.commit, copyOf(git, found))
    const contents = contentsOf(selection)
    if (digestFor(head, work, contents) !== order.digest) throw new Refusal('commits-changed')
    const drafts = draftsOf(selection, contents, messages)
    const commits = await written(git, settings, { commit: head.commit, entries: selection.head }, drafts)
    const made = { branch: branch ?? head.branch, commits }
    await order.announce?.(made)
    await publish(git, {
      from: head,
      tip: commits.at(-1)!,
      branch,
      index: await replacementFor(git, found, selection.staging),
    })
    return made
  })
}
