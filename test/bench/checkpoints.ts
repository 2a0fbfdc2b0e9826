/**
 * `npm run bench:checkpoints`: a checkpoint after the first, against `git status` on the same files, taking
 * turns; and the two checkpoints around an executor's command.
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

const ROUNDS = 31
const EDITED = 5
/** What two looks may add to a command, in ms, by the number of files. */
const LOOKS_MS: Record<number, number> = { 1000: 100, 10_000: 300 }

const pathOf = (index: number) => `src/area-${Math.floor(index / 200)}/part-${Math.floor(index / 20)}/file-${index}.ts`
const sourceOf = (index: number) => `export const value${index} = ${index}\n`.repeat(150)

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

async function measure(scratch: string, count: number): Promise<Figure[]> {
  const [home, directory] = [join(scratch, `home-${count}`), join(scratch, `project-${count}`)]
  mkdirSync(home)
  const sources = Array.from({ length: count }, (_, index) => [pathOf(index), sourceOf(index)])
  writeFiles(directory, { '.gitignore': 'dist/\n', 'dist/out.js': '', ...Object.fromEntries(sources) })
  // Git reads a file again for as long as it is from the same second as the index, which would flatter us.
  await sleep(1100)
  git(directory, 'init', '--quiet')
  git(directory, 'config', 'gc.auto', '0')
  commitAll(directory)

  const checkpoints = new Checkpoints(home)
  const status = () => promisify(execFile)('git', ['status', '--porcelain'], { cwd: directory })
  let last = ''
  const figures: Figure[] = [
    {
      name: `${count.toLocaleString('en')} files: the first checkpoint`,
      value: await timed(async () => (last = await checkpoints.take(directory))),
      unit: ' ms',
    },
  ]
  for (const edited of [0, EDITED]) {
    const times: number[][] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      for (let file = 0; file < edited; file++) appendFileSync(join(directory, pathOf((file * count) / edited)), '//\n')
      const before = last
      const sides = [status, async () => (last = await checkpoints.take(directory, before))]
      for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) times[side]!.push(await timed(sides[side]!))
      if ((last === before) !== (edited === 0)) throw new Error('The checkpoint does not match the files.')
    }
    const [theirs, ours] = times.map(median) as [number, number]
    figures.push(
      { name: `  ${edited} edited: git status`, value: theirs, unit: ' ms' },
      { name: '    a checkpoint', value: ours, unit: ' ms' },
      { name: '    ratio', value: ours / theirs, unit: '×' },
    )
  }

  const edit = (index: number) => appendFileSync(join(directory, pathOf(index)), '//\n')
  const create = (index: number) => writeFiles(directory, { [pathOf(index)]: sourceOf(index) })
  const commands: Record<string, (round: number) => void> = {
    'nothing': () => {},
    'three files': () => [0, count / 2, count - 1].forEach(edit),
    'three new files': round => [0, 1, 2].forEach(file => create(count + round * 3 + file)),
  }
  const look = () => timed(async () => (last = await checkpoints.take(directory, last)))
  for (const [name, command] of Object.entries(commands)) {
    const times: number[] = []
    for (let round = 0; round < ROUNDS; round++) {
      const first = await look()
      const before = last
      command(round)
      times.push(first + (await look()))
      if ((last === before) !== (name === 'nothing')) throw new Error('The checkpoint does not match the files.')
    }
    const label = `  two looks around a command that writes ${name}`
    figures.push({ name: label, value: median(times), unit: ' ms', target: LOOKS_MS[count] })
  }
  return figures
}

const scratch = mkdtempSync(join(tmpdir(), 'great-plan-'))
try {
  const [small, large] = [await measure(scratch, 1000), await measure(scratch, 10_000)]
  const withEdits = (figures: Figure[]) => figures.findLast(({ name }) => name.trim() === 'a checkpoint')!.value
  const growth = withEdits(large) / withEdits(small)
  report([...small, ...large, { name: 'Growth, for ten times the files', value: growth, unit: '×', target: 10 }])
  console.log(`\n${git(scratch, '--version').trim()}. Times are medians of ${ROUNDS}.`)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
