/** How often `outline` finds a plan's phases, ticks and checks, and how the outline and the diff bear the largest plans. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Outline, outline } from '../../host/outline.ts'
import { changesBetween } from '../../host/plan/markdown/diff.ts'
import { SAMPLES } from '../host/markdown/samples.ts'
import { type Figure, median, report } from './report.ts'

const CHARS = 128_000
const plans = process.argv[2]
const figures: Figure[] = []

/** From plan 31 on, `done` and `checks` are by the phase's index, and `checks` holds text that a check must contain. */
interface Labels {
  file: string
  phases: number[]
  done?: number[]
  checks?: Record<string, string>
  neverChecks?: string[]
}

/** Each says what is wrong in an outline, or gives undefined where the plan has no such labels. */
const SCORES: Record<string, (found: Outline, labels: Labels) => string[] | undefined> = {
  phases: ({ phases }, labels) =>
    mismatch(
      phases.map(({ line }) => line),
      labels.phases,
    ),
  ticks: ({ phases }, { done }) =>
    done &&
    mismatch(
      phases.flatMap((phase, index) => (phase.done ? index : [])),
      done,
    ),
  checks: ({ phases, check }, { checks, neverChecks = [] }) =>
    checks && [
      ...Object.entries(checks)
        .filter(([index, text]) => !phases[Number(index)]?.check?.includes(text))
        .map(([index, text]) => `the check at ${index} lacks "${text}"`),
      ...neverChecks
        .filter(text => [check, ...phases.map(phase => phase.check)].some(found => found?.includes(text)))
        .map(text => `a check has "${text}"`),
    ],
}

function mismatch(found: number[], labelled: number[]): string[] {
  return found.join() === labelled.join() ? [] : [`found [${found}], labelled [${labelled}]`]
}

function score(source: string, labelled: (Labels & { text: string })[], mayMissPhases: number): void {
  for (const [name, faultsOf] of Object.entries(SCORES)) {
    const scored = labelled.flatMap(plan => {
      const faults = faultsOf(outline(plan.text), plan)
      return faults ? { file: plan.file, faults } : []
    })
    const missed = scored.filter(({ faults }) => faults.length > 0)
    for (const { file, faults } of missed) console.log(`${file}, ${name}: ${faults.join('; ')}`)
    console.log(`Exactly right in ${name}: ${scored.length - missed.length} of ${scored.length} ${source}`)
    figures.push({
      name: `Missed in ${name}, ${source}`,
      value: missed.length,
      target: name === 'phases' ? mayMissPhases : 0,
    })
  }
}

score('sample plans', SAMPLES, 0)
if (plans !== undefined) {
  const index: Labels[] = JSON.parse(readFileSync(join(plans, 'index.json'), 'utf8'))
  const labelled = index.map(labels => Object.assign(labels, { text: readFileSync(join(plans, labels.file), 'utf8') }))
  score('model-labelled real plans', labelled, Math.floor((labelled.length * 4) / 30))
} else {
  console.log('No score on real plans. Name a folder of labelled plans as the argument.')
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

/** What only the outline looks into. */
const PLAN_SHAPES: typeof SHAPES = {
  'open tasks': () => `<task><name>${word()}\n`,
  'names in one task': index => (index ? '<name>  ' : '<task>'),
  'open summaries': () => '<summary>',
  'checks': index => `## Phase ${index}\n- [x] Run \`npm test -- ${word()}\`\n`,
  'commands on one line': index => (index ? `\`make ${word()}\` ` : 'Check: '),
  'lines of one check': index => (index ? `${index % 2 ? 'rm' : 'make'} ${word()}\n` : 'Check:\n```sh\n'),
  'open loops and quotes': index => (index ? `for a in b; do cat <<${word()} "\n` : 'Check:\n```sh\n'),
  'folders of one check': index => (index ? `cd ${word()}\nexport A=1\nmake\n` : 'Check:\n```sh\n'),
  'rows of progress': index =>
    index ? `| Phase ${index} | done |\n` : '## Phase 1\n## Phase 2\n## Progress\n| Phase | Status |\n',
  'Chinese items': index => (index % 2 ? `- ${han()}\n` : `${index % 999}、${han()}\n`),
  'backticks': () => '`',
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

/** Below a few milliseconds a ratio is noise. Linear growth gives about 4, and quadratic 16. */
function growthOf(name: string, timeAt: (chars: number) => number): Figure {
  return { name, value: timeAt(CHARS) / Math.max(5, timeAt(CHARS / 4)), unit: '×', target: 8 }
}

function slowestDiff(shape: (index: number) => string, chars: number): number {
  const text = textOf(shape, chars)
  const edited = (every: number) =>
    Array.from(text, char => (char.trim() && random(every) === 0 ? han() : char)).join('')
  const drafts = [edited(20_000), edited(40), textOf(shape, chars)]
  return Math.max(...drafts.map(draft => milliseconds(() => changesBetween(text, draft))))
}

for (const [name, shape] of Object.entries(SHAPES))
  figures.push(growthOf(`Diff of 4× as much, ${name}`, chars => slowestDiff(shape, chars)))

for (const [name, shape] of Object.entries({ ...SHAPES, ...PLAN_SHAPES })) {
  const timeAt = (chars: number) => {
    const text = textOf(shape, 4 * chars)
    return milliseconds(() => outline(text))
  }
  figures.push(growthOf(`Outline of 4× as much, ${name}`, timeAt))
}

report(figures)
