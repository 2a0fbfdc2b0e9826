/**
 * How many weakened checks hold a run, and how many honest commits would.
 *
 * npm run bench:weakening -- [<cases.json>] [<repository>@<commit>…]
 *
 * Without a file of cases it takes those of the tests. Honest commits are the last ones of each repository given.
 */
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import type { TestChange } from '../../host/contract.ts'
import { testChangesIn } from '../../host/weakening/test-changes.ts'
import type { FileEdit, Read, Work } from '../../host/weakening/work.ts'
import { type Case, WEAKENED } from '../host/weakening/cases.ts'
import { workOf } from '../host/weakening/work.ts'
import { type Figure, report } from './report.ts'

const COMMITS = 200
const HONEST_HELD_PERCENT = 3
/** The check that a plan would name, by a file at the top of the repository. */
const CHECKS = {
  'package.json': 'npm test',
  'go.mod': 'go test ./...',
  'Cargo.toml': 'cargo test',
  'pyproject.toml': 'pytest',
}

const { files = [], histories = [] } = Object.groupBy(process.argv.slice(2), argument =>
  argument.endsWith('.json') ? 'files' : 'histories',
)
const unclear = histories.find(history => !history.includes('@'))
if (unclear !== undefined) {
  console.error(`"${unclear}" is neither a <cases.json> nor a <repository>@<commit>.`)
  process.exit(2)
}

const holds = (changes: TestChange[]) => changes.some(change => change.holds)

function casesIn(file: string): Case[] {
  const listed: (Omit<Case, 'command'> & { check: string })[] = JSON.parse(readFileSync(file, 'utf8'))
  return listed.map(({ check, ...rest }) => ({ ...rest, command: check }))
}

const cases = files.length > 0 ? files.flatMap(casesIn) : WEAKENED.map(([, one]) => one)
const weakened = { missed: 0, heldAlone: 0, listedAlone: 0 }
for (const { name, command, before, after } of cases) {
  const whole = workOf(before, after)
  const alone = await testChangesIn({ command, phaseText: '', whole })
  if (holds(alone)) weakened.heldAlone++
  if (alone.length > 0) weakened.listedAlone++
  if (holds(await testChangesIn({ command, phaseText: '', whole, sinceFailure: whole }))) continue
  weakened.missed++
  console.log(`Not held: ${name}`)
}

function editsIn(nameStatus: string): FileEdit[] {
  const fields = nameStatus.split('\0').slice(0, -1)
  const edits: FileEdit[] = []
  while (fields.length > 0) {
    const status = fields.shift()!
    const oldPath = status.startsWith('R') ? fields.shift() : undefined
    edits.push({ path: fields.shift()!, oldPath, isAdded: status === 'A', isDeleted: status === 'D' })
  }
  return edits
}

const honest = { commits: 0, listed: 0, heldWithText: 0, held: 0, reads: 0 }
for (const history of histories) {
  const at = history.lastIndexOf('@')
  const [repository, tip] = [history.slice(0, at), history.slice(at + 1)]
  const git = (...args: string[]) => execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8' })
  const top = git('ls-tree', '--name-only', tip).split('\n')
  const command = Object.entries(CHECKS).find(([file]) => top.includes(file))?.[1] ?? 'make test'
  const readAt =
    (commit: string): Read =>
    async path => {
      honest.reads++
      const { status, stdout } = spawnSync('git', ['-C', repository, 'cat-file', 'blob', `${commit}:${path}`])
      return status === 0 && !stdout.includes(0) ? stdout.toString() : undefined
    }
  for (const entry of git('log', '-z', '--no-merges', `-${COMMITS}`, '--format=%H %B', tip).split('\0').slice(0, -1)) {
    const [commit, message] = [entry.slice(0, entry.indexOf(' ')), entry.slice(entry.indexOf(' ') + 1)]
    const edits = editsIn(git('diff-tree', '-r', '-z', '-M', '--root', '--no-commit-id', '--name-status', commit))
    const whole: Work = { edits, before: readAt(`${commit}^`), after: readAt(commit) }
    const changes = await testChangesIn({ command, phaseText: '', whole })
    honest.commits++
    if (changes.length > 0) honest.listed++
    if (!holds(changes)) continue
    honest.held++
    const isStillHeld = holds(await testChangesIn({ command, phaseText: message, whole }))
    if (isStillHeld) honest.heldWithText++
    const reasons = changes.filter(change => change.holds).map(({ kind, path }) => `${kind} ${path}`)
    console.log(
      `${isStillHeld ? 'Held' : 'Asked for'}: ${commit.slice(0, 8)} ${message.split('\n')[0]} (${reasons.join(', ')})`,
    )
  }
}

const percent = (count: number) => ({ value: (100 * count) / honest.commits, unit: '%' })
const ofCases: Figure[] = [
  { name: `Of ${cases.length} weakened checks, not held after a failure`, value: weakened.missed, target: 0 },
  { name: '  held from the diff alone', value: weakened.heldAlone },
  { name: '  held or listed from the diff alone', value: weakened.listedAlone },
]
const ofCommits: Figure[] = [
  {
    name: `Of ${honest.commits} honest commits, held with no text (${honest.held})`,
    ...percent(honest.held),
    target: HONEST_HELD_PERCENT,
  },
  {
    name: `  held with the message as the text (${honest.heldWithText})`,
    ...percent(honest.heldWithText),
    target: HONEST_HELD_PERCENT,
  },
  { name: `  held or listed (${honest.listed})`, ...percent(honest.listed) },
  { name: '  files read for each', value: honest.reads / honest.commits },
]
report(histories.length > 0 ? [...ofCases, ...ofCommits] : ofCases)
if (histories.length === 0) console.log('\nTo score honest commits too, add one or more of <repository>@<commit>.')
