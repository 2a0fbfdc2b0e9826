import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import { makeCommits, previewCommits } from '../../../host/commits/commits.ts'
import { recordedWork } from '../../../host/commits/work.ts'
import { git, writeFiles } from '../../dsh/tree.ts'
import { project } from '../checkpoints/project.ts'

/** Stands in for DSH's sandbox. It confines nothing, and keeps this machine's own git configuration out. */
export async function runUnconfined({ argv: [program, ...args], directory, env, input = undefined }) {
  const child = spawn(program, args, {
    cwd: directory,
    env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...env },
  })
  child.stdin.on('error', () => {}).end(input)
  const [[exitCode], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    buffer(child.stdout),
    text(child.stderr),
  ])
  return { exitCode, stdout, stderr }
}

export function setIdentity(directory) {
  git(directory, 'config', 'user.name', '李 Ada')
  git(directory, 'config', 'user.email', 'ada@example.com')
}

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
  const sandbox = { run: runUnconfined, mayRunUnconfined: false }
  const work = () => recordedWork(checkpoints.reader, directory, pairs)
  const headNow = async () => (await checkpoints.heads.headOf(directory)).commit
  const inRepository = (...args) => git(directory, '-c', 'core.quotePath=false', ...args)

  const made = {
    top,
    scratch,
    directory,
    sandbox,
    git: inRepository,
    at: path => join(directory, path),
    write: some => writeFiles(directory, some),
    read: path => readFileSync(join(directory, path), 'utf8'),
    remove: path => rmSync(join(directory, path), { recursive: true }),
    status: () => inRepository('status', '--porcelain', '--no-renames').split('\n').filter(Boolean),
    /** Each commit after the first, oldest first, as its subject and its changes. */
    log: () =>
      inRepository('log', '--reverse', '--no-renames', '--name-status', '--format=#%s')
        .split('#')
        .slice(1)
        .map(commit => commit.trim().replace(/\n+/, ': ').replaceAll('\n', ', ').replaceAll('\t', ' '))
        .filter(commit => !commit.startsWith('So far')),
    /** Records a stretch of the run's work, which writes these files or does what the function does. */
    async phase(change, part = (pairs.at(-1)?.part ?? -1) + 1) {
      const [before, since] = [await checkpoints.take(directory, pairs.at(-1)?.after), await headNow()]
      if (typeof change === 'function') change()
      else writeFiles(directory, change)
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
