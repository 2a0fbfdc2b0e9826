/** `npm run bench:compaction -- [transcript]`: what each method saves and costs in a real DSH session. */
import { basename, resolve } from 'node:path'
import { hashPlan } from '../../host/client-contract.ts'
import { startDsh } from '../dsh/dsh.ts'
import { type Line, PLAN, planningRun, readTranscript, repeated } from './compaction-transcripts.ts'
import { type Figure, median, report, USABLE_MS } from './report.ts'

const RUNS = 5
const METHODS = {
  stock: "DSH's stock trim",
  trim: 'Trim with recall id',
  bulky: 'Bulky outputs',
  duplicates: 'Duplicates and errors',
  fold: 'Fold old tool calls',
  instant: 'Instant',
}
/** A planning run of this many groups has over 2,000 calls. */
const LONG_RUN = 1280

const histories: [string, Line[]][] = [['Planning run', planningRun()]]
const [path] = process.argv.slice(2)
try {
  if (path) histories.unshift([basename(path), readTranscript(resolve(process.env.INIT_CWD ?? '', path))])
} catch (error) {
  console.error((error as Error).message)
  process.exit(2)
}

const dsh = await startDsh()
const url = new URL('compaction-inside.ts', import.meta.url).href
const inside = (name: string, argument: object = {}) =>
  dsh.inside(async (ctx, { url, name, argument }) => (await import(url))[name](ctx, argument), { url, name, argument })
const blank = async () => (await dsh.session()).id
const medianOf = (rows, key) => median(rows.map(row => row[key]))

async function filled(lines: Line[]): Promise<string> {
  const sessionId = await blank()
  await inside('fill', { sessionId, lines })
  return sessionId
}

async function compareMethods(history: string, lines: Line[]): Promise<Figure[]> {
  const runs = Object.fromEntries(Object.keys(METHODS).map(method => [method, [] as any[]]))
  for (let run = 0; run < RUNS; run++) {
    for (const [method, rows] of Object.entries(runs)) {
      rows.push(
        await inside('run', { sessionId: await blank(), lines, method, verify: run === 0 && method === 'instant' }),
      )
    }
  }
  return [
    { name: `${history}: tokens`, value: runs.instant![0].before },
    ...Object.entries(runs).flatMap(([method, rows]): Figure[] => {
      const name = `  ${METHODS[method]}`
      return [
        {
          name: `${name}: tokens left`,
          value: (100 * rows[0].after) / rows[0].before,
          unit: '%',
        },
        {
          name: `${name}: time for ${rows[0].writes} writes`,
          value: medianOf(rows, 'ms'),
          unit: ' ms',
        },
      ]
    }),
    { name: '  Instant: CPU time', value: medianOf(runs.instant, 'cpuMs'), unit: ' ms' },
    { name: '  Instant: prose lost, or content that does not come back', value: runs.instant![0].lost, target: 0 },
  ]
}

async function compareLengths(lines: Line[]): Promise<Figure[]> {
  const sizes = []
  for (const times of [1, 10])
    sizes.push({ times, sessionId: await filled(repeated(lines, times)), cpuMs: 0, bytes: 0 })
  // Each sample covers the same amount of history. In a fixed order, the collector would keep striking the same size.
  for (const [measure, pairs] of [
    ['bytes', 4],
    ['cpuMs', 30],
  ] as const) {
    for (let pair = 0; pair < pairs; pair++) {
      for (const size of pair % 2 ? sizes.toReversed() : sizes) {
        size[measure] += await inside('estimate', { sessionId: size.sessionId, count: 10 / size.times, measure })
      }
    }
  }
  return [
    {
      name: '  Estimate at ten times the length: CPU time',
      value: sizes[1]!.cpuMs / sizes[0]!.cpuMs,
      unit: '×',
      target: 12,
    },
    {
      name: '  Estimate at ten times the length: allocations',
      value: sizes[1]!.bytes / sizes[0]!.bytes,
      unit: '×',
      target: 12,
    },
  ]
}

/** Through the installed plugin's own endpoints. Each sample is a new session, so that nothing of it is cached. */
async function longestHolds(): Promise<Figure[]> {
  const lines = planningRun(LONG_RUN)
  const { settings: saved } = await dsh.api.get('compaction.settings')
  const settings = { ...saved, steps: saved.steps.map(step => ({ ...step, enabled: true })) }
  const planHash = await hashPlan(PLAN.plan)
  const samples = { estimate: [] as any[], preview: [] as any[] }
  async function sample(endpoint: string, request: object) {
    await inside('watchHolds')
    const bytes = JSON.stringify(await dsh.api.get(endpoint, request)).length
    return { ...(await inside('longestHold')), bytes }
  }
  for (let run = 0; run < 3; run++) {
    const sessionId = await filled(lines)
    samples.estimate.push(await sample('estimate', { review: { sessionId, callId: PLAN.rootCallId, planHash } }))
    samples.preview.push(await sample('compaction.savings', { sessionId, settings, items: 50 }))
  }
  return [
    { name: 'Long planning run: tool calls', value: lines.filter(line => line.role === 'tool').length },
    ...Object.entries(samples).flatMap(([what, rows]) => [
      {
        name: `  Longest hold of the host by the ${what}`,
        value: medianOf(rows, 'ms'),
        unit: ' ms',
        target: USABLE_MS,
      },
      { name: '    as CPU time', value: medianOf(rows, 'cpuMs'), unit: ' ms' },
    ]),
    { name: "  The preview's reply", value: samples.preview[0].bytes / 1000, unit: ' kB' },
  ]
}

try {
  // First, since DSH keeps every session, and a full heap makes for long collections.
  const figures = await longestHolds()
  for (const [name, lines] of histories) figures.push(...(await compareMethods(name, lines)))
  for (const [name, lines] of histories)
    figures.push({ name: `${name}: messages`, value: lines.length }, ...(await compareLengths(lines)))
  report(figures)
} finally {
  await dsh.dispose()
}
