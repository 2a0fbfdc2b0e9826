/**
 * `npm run bench:checkpoints`: a checkpoint after the first, against `git status` on the same files, taking turns; and
 * what the looks before and after an executor's command add to it. With `-- looking`, only the latter.
 */
import { execFile } from 'node:child_process'
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { Checkpoints } from '../../host/checkpoints/store.ts'
import { commitAll, git, writeFiles } from '../dsh/tree.ts'
import { type Figure, median, report } from './report.ts'

const ROUNDS = { checkpoints: 31, looking: 15 }
const EDITED = 5
/** What two looks may add to a command, in ms, by the number of files. */
const LOOKS_MS: Record<number, number> = { 1000: 100, 10_000: 300 }

interface Project {
  count: number
  directory: string
  checkpoints: Checkpoints
  last?: string
}

const pathOf = (index: number) => `src/area-${Math.floor(index / 200)}/part-${Math.floor(index / 20)}/file-${index}.ts`
const sourceOf = (index: number) => `export const value${index} = ${index}\n`.repeat(150)
const edit = ({ directory }: Project, index: number) => appendFileSync(join(directory, pathOf(index)), '//\n')
const status = ({ directory }: Project) => promisify(execFile)('git', ['status', '--porcelain'], { cwd: directory })

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

async function projectOf(scratch: string, count: number): Promise<Project> {
  const [home, directory] = [join(scratch, `home-${count}`), join(scratch, `project-${count}`)]
  mkdirSync(home)
  const sources = Array.from({ length: count }, (_, index) => [pathOf(index), sourceOf(index)])
  writeFiles(directory, { '.gitignore': 'dist/\n', 'dist/out.js': '', ...Object.fromEntries(sources) })
  // Git reads a file again for as long as it is from the same second as the index, which would flatter us.
  await sleep(1100)
  git(directory, 'init', '--quiet')
  git(directory, 'config', 'gc.auto', '0')
  commitAll(directory)
  return { count, directory, checkpoints: new Checkpoints(home) }
}

async function take(project: Project): Promise<string> {
  project.last = await project.checkpoints.take(project.directory, project.last)
  return project.last
}

/** Asks the store for all that a run's look waits for. */
async function look(project: Project): Promise<void> {
  const { checkpoints, directory, last: before } = project
  const [after] = await Promise.all([
    take(project),
    checkpoints.heads.headOf(directory),
    checkpoints.isCrowded(directory),
  ])
  if (before !== after) await checkpoints.reader.edited(directory, { before: before!, after })
}

async function againstStatus(project: Project, edited: number): Promise<Figure[]> {
  const times: number[][] = [[], []]
  for (let round = 0; round < ROUNDS.checkpoints; round++) {
    for (let file = 0; file < edited; file++) edit(project, (file * project.count) / edited)
    const before = project.last
    const sides = [() => status(project), () => take(project)]
    for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) times[side]!.push(await timed(sides[side]!))
    if ((project.last === before) !== (edited === 0)) throw new Error('The checkpoint does not match the files.')
  }
  const [theirs, ours] = times.map(median) as [number, number]
  return [
    { name: `  ${edited} edited: git status`, value: theirs, unit: ' ms' },
    { name: '    a checkpoint', value: ours, unit: ' ms' },
    { name: '    ratio', value: ours / theirs, unit: '×' },
  ]
}

async function aroundCommands(project: Project): Promise<Figure[]> {
  const { count, directory } = project
  const create = (index: number) => writeFiles(directory, { [pathOf(index)]: sourceOf(index) })
  const commands: Record<string, (round: number) => void> = {
    'nothing': () => {},
    'three files': () => [0, count / 2, count - 1].forEach(index => edit(project, index)),
    'three new files': round => [0, 1, 2].forEach(file => create(count + round * 3 + file)),
  }
  const figures: Figure[] = []
  for (const [name, command] of Object.entries(commands)) {
    const [ours, theirs]: [number[], number[]] = [[], []]
    for (let round = 0; round < ROUNDS.looking; round++) {
      theirs.push(await timed(() => status(project)))
      const first = await timed(() => look(project))
      const before = project.last
      command(round)
      ours.push(first + (await timed(() => look(project))))
      if ((project.last === before) !== (name === 'nothing'))
        throw new Error('The checkpoint does not match the files.')
    }
    figures.push(
      {
        name: `  looking adds to a command that writes ${name}`,
        value: median(ours),
        unit: ' ms',
        target: LOOKS_MS[count],
      },
      { name: '    against one git status', value: median(ours) / median(theirs), unit: '×' },
    )
  }
  return figures
}

const isOnlyLooking = process.argv[2] === 'looking'

async function measure(scratch: string, count: number): Promise<Figure[]> {
  const project = await projectOf(scratch, count)
  const name = `${count.toLocaleString('en')} files: the first checkpoint`
  const figures: Figure[] = [{ name, value: await timed(() => take(project)), unit: ' ms' }]
  if (!isOnlyLooking) for (const edited of [0, EDITED]) figures.push(...(await againstStatus(project, edited)))
  return [...figures, ...(await aroundCommands(project))]
}

function growthOf(small: Figure[], large: Figure[]): Figure {
  const withEdits = (figures: Figure[]) => figures.findLast(({ name }) => name.trim() === 'a checkpoint')!.value
  return { name: 'Growth, for ten times the files', value: withEdits(large) / withEdits(small), unit: '×', target: 10 }
}

const scratch = mkdtempSync(join(tmpdir(), 'great-plan-'))
try {
  const [small, large] = [await measure(scratch, 1000), await measure(scratch, 10_000)]
  report([...small, ...large, ...(isOnlyLooking ? [] : [growthOf(small, large)])])
  const version = git(scratch, '--version').trim()
  console.log(`\n${version}. Times are medians of ${ROUNDS.checkpoints}, and those of looking of ${ROUNDS.looking}.`)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
