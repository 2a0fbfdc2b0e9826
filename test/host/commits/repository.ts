import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { makeCommits, previewCommits } from '../../../host/commits/commits.ts'
import { recordedWork } from '../../../host/commits/work.ts'
import { untilFileClockTicks } from '../../dsh/file-clock.ts'
import { git, gitStatusOf, logOf, setIdentity, writeFiles } from '../../dsh/tree.ts'
import { project } from '../checkpoints/project.ts'
import { runUnconfined } from './unconfined.ts'

/** Twelve numbered lines, of which some are replaced. */
export const lines = (replaced = {}) =>
  Array.from({ length: 12 }, (_, at) => `${replaced[at + 1] ?? at + 1}\n`).join('')

/** A repository on the branch `main`, and the work of a run in it. `within` gives the folder that the run works in. */
export function repository(files = {}, within = top => top) {
  const { directory: top, scratch, checkpoints } = project(files)
  git(top, 'branch', '-M', 'main')
  setIdentity(top)
  const directory = within(top)
  mkdirSync(directory, { recursive: true })
  const pairs = []
  const periods = []
  const sandbox = { run: runUnconfined, mayRunUnconfined: false }
  const work = () => recordedWork(checkpoints.reader, directory, pairs, periods)
  const headNow = async () => (await checkpoints.heads.headOf(directory)).commit

  const made = {
    top,
    scratch,
    directory,
    sandbox,
    periods,
    git: (...args) => git(directory, ...args),
    at: path => join(directory, path),
    write: some => writeFiles(directory, some),
    read: path => readFileSync(join(directory, path), 'utf8'),
    remove: path => rmSync(join(directory, path), { recursive: true }),
    status: () => gitStatusOf(directory),
    log: () => logOf(directory),
    /** Records a stretch of the run's work, which writes these files or does what the function does. */
    async phase(change, part = (pairs.at(-1)?.part ?? -1) + 1) {
      const from = Date.now()
      const [before, since] = [await checkpoints.take(directory, pairs.at(-1)?.after), await headNow()]
      await untilFileClockTicks()
      if (typeof change === 'function') change()
      else writeFiles(directory, change)
      periods.push({ from, to: Date.now() })
      await untilFileClockTicks()
      pairs.push({ part, before, after: await checkpoints.take(directory, before), since, until: await headNow() })
    },
    preview: async () => previewCommits(sandbox, await work()),
    /** By default it makes a commit for each phase, whose message is "Phase" and its number. */
    async commit(order = {}, preview = undefined) {
      const { digest, parts } = preview ?? (await made.preview())
      const messages = parts.length > 0 ? parts.map(({ part }) => `Phase ${part + 1}`) : ['None']
      return makeCommits(sandbox, await work(), { digest, messages, ...order })
    },
  }
  return made
}
