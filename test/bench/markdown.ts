/** How often `outline` finds a real plan's phases, and how the outline and the diff bear the largest plans. */
import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { outline } from '../../host/outline.ts'
import { changesBetween } from '../../host/plan/markdown/diff.ts'
import { type Figure, median, report } from './report.ts'

const CHARS = 128_000
const plans = resolve(process.argv[2] ?? join(import.meta.dirname, '../../../shared/plans'))
const figures: Figure[] = []

if (existsSync(join(plans, 'index.json'))) {
  const labelled: { file: string; phases: number[] }[] = JSON.parse(readFileSync(join(plans, 'index.json'), 'utf8'))
  const missed = labelled.filter(({ file, phases }) => {
    const found = outline(readFileSync(join(plans, file), 'utf8')).phases.map(({ line }) => line)
    if (found.join() !== phases.join()) console.log(`${file}: found [${found}], labelled [${phases}]`)
    return found.join() !== phases.join()
  })
  console.log(`Phases exactly right: ${labelled.length - missed.length} of ${labelled.length} model-labelled plans`)
  figures.push({
    name: 'Plans whose phases are missed',
    value: missed.length,
    target: Math.floor((labelled.length * 4) / 30),
  })
} else {
  console.log(`No score: there is no index.json in ${plans}. Name a folder of labelled plans as the argument.`)
}

let seed = 1
const random = (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below
const han = () => String.fromCodePoint(0x4e00 + random(2500))
const word = () => random(5000).toString(36)
const words = (count: number) => Array.from({ length: count }, word).join(' ')

/** Each gives the next stretch of a text. */
const SHAPES: Record<string, (index: number) => string> = {
  'steps under headings': index =>
    `### Step ${index}: ${words(3)}\n\n${words(30)} \`src/${word()}.ts\`\n\n- Run the tests\n\n`,
  'one Chinese line': han,
  'one English line': () => `${word()} `,
  'one word': word,
  'two letters': () => (random(2) ? 'a ' : 'b '),
  'emoji': () => String.fromCodePoint(0x1f600 + random(60)),
  'tiny items': () => `- ${han()}\n`,
  'tiny headings': () => `# ${han()}\n`,
  'tiny paragraphs': () => `${han()}\n\n`,
  'one repeated item': () => '1. Same\n',
  'lines of code': index => (index ? `${han()}\n` : '```\n'),
  'nested lists': index => `${'  '.repeat(index % 40)}- ${word()}\n`,
  'lazy quotes': () => '> # a\nb\n',
  'wide tables': () => `${'|a'.repeat(200)}\n${'|-'.repeat(200)}\n${'|\n'.repeat(200)}\n`,
  'brackets and stars': () => ['[', '*', '`', '(', '_', '<'][random(6)]!,
  'slashes and dots': () => ['a/', '.', '../', 'b.'][random(4)]!,
  'spaces': index => (index % 20_000 ? ' ' : 'a'),
  'open front matter': index => (index ? 'a: b\n' : '---\n'),
}

function textOf(shape: (index: number) => string, chars: number): string {
  const parts: string[] = []
  for (let length = 0; length < chars; length += Array.from(parts.at(-1)!).length) parts.push(shape(parts.length))
  return parts.join('')
}

/** Processor time, which other programs on the machine disturb less than they do the clock. */
function milliseconds(work: () => unknown): number {
  return median(
    Array.from({ length: 5 }, () => {
      const start = process.threadCpuUsage()
      work()
      const { user, system } = process.threadCpuUsage(start)
      return (user + system) / 1000
    }),
  )
}

for (const [name, shape] of Object.entries(SHAPES)) {
  const text = textOf(shape, CHARS)
  const edited = (every: number) =>
    Array.from(text, char => (char.trim() && random(every) === 0 ? han() : char)).join('')
  const drafts = [edited(20_000), edited(40), textOf(shape, CHARS)]
  const slowest = Math.max(...drafts.map(draft => milliseconds(() => changesBetween(text, draft))))
  const longer = textOf(shape, 4 * CHARS)
  // Below a few milliseconds a ratio is noise.
  const growth =
    milliseconds(() => outline(longer)) /
    Math.max(
      5,
      milliseconds(() => outline(text)),
    )
  figures.push(
    { name: `Diff, ${name}`, value: slowest, unit: ' ms', target: 300 },
    { name: `Outline of 4× as much, ${name}`, value: growth, unit: '×', target: 8 },
  )
}

report(figures)
