/** `npm run bench:compaction -- [transcript]`: what each method saves and costs in a real DSH session. */
import { cpus } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { startDsh } from '../dsh/dsh.ts'
import { type Line, planningRun, readTranscript, repeated } from './compaction-transcripts.ts'
import { median } from './report.ts'

const RUNS = 5
const METHODS = {
  stock: 'Stock trim',
  trim: 'Trim with recall id',
  bulky: 'Bulky outputs',
  duplicates: 'Duplicates and errors',
  fold: 'Fold old tool calls',
  instant: 'Instant',
}

const medianOf = (rows, key) => median(rows.map(row => row[key]))
const round = (value: number) => Number(value.toFixed(1))

function check(target: string, met: boolean): void {
  console.log(`${met ? 'met   ' : 'MISSED'}  ${target}`)
  if (!met) process.exitCode = 1
}

const histories: [string, Line[]][] = [['a generated single-turn planning run', planningRun()]]
const [path] = process.argv.slice(2)
try {
  if (path) histories.unshift([basename(path), readTranscript(resolve(process.env.INIT_CWD ?? '', path))])
} catch (error) {
  console.error((error as Error).message)
  process.exit(2)
}

const dsh = await startDsh({
  greatPlan: false,
  plugins: [join(import.meta.dirname, 'plugins/compaction')],
  env: { BENCH_COMPACTION: new URL('compaction-inside.ts', import.meta.url).href },
})
const inside = (endpoint: string, payload: object) => dsh.api.rpc('/bench', endpoint, payload)
const blank = async () => (await dsh.session()).id

async function compareMethods(lines: Line[]): Promise<void> {
  const runs = Object.fromEntries(Object.keys(METHODS).map(method => [method, [] as any[]]))
  for (let run = 0; run < RUNS; run++) {
    for (const [method, rows] of Object.entries(runs)) {
      rows.push(await inside('run', { sessionId: await blank(), lines, method, verify: run === 0 && method === 'instant' }))
    }
  }
  console.table(Object.fromEntries(Object.entries(runs).map(([method, rows]) => [METHODS[method], {
    'tokens before': rows[0].before,
    'after': rows[0].after,
    'saved %': round(100 * (1 - rows[0].after / rows[0].before)),
    'writes': rows[0].writes,
    'total ms': round(medianOf(rows, 'totalMs')),
    ...method !== 'stock' && { 'host write ms': round(medianOf(rows, 'writeMs')) },
  }])))
  const [{ before, after, lost }] = runs.instant!
  check('Instant removes at least 75% of the tokens', after <= before / 4)
  check('all prose stays, and all that is hidden comes back exactly', lost === 0)
  check('Instant takes under 200 ms, flush included', medianOf(runs.instant, 'totalMs') < 200)
}

async function compareLengths(lines: Line[]): Promise<void> {
  const sizes = []
  for (const times of [1, 10]) {
    const longer = repeated(lines, times)
    const { writes, writeMs } = await inside('run', { sessionId: await blank(), lines: longer, method: 'instant' })
    const sessionId = await blank()
    await inside('load', { sessionId, lines: longer })
    sizes.push({ times, sessionId, writes, writeMs, ms: 0, bytes: 0 })
  }
  // Each sample covers the same amount of history. In a fixed order, the collector would keep striking the same size.
  for (const [measure, pairs] of [['bytes', 6], ['ms', 60]] as const) {
    for (let pair = 0; pair < pairs; pair++) {
      for (const size of pair % 2 ? sizes.toReversed() : sizes) {
        size[measure] += await inside('plan', { sessionId: size.sessionId, count: 10 / size.times, measure }) / pairs
      }
    }
  }
  console.table(Object.fromEntries(sizes.map(({ times, ms, bytes, writes, writeMs }) => [`Instant, ${times}× the length`, {
    'mean planning ms': round(ms),
    'allocated MB': round(bytes / 1e6),
    'writes': writes,
    'host write ms (one run)': round(writeMs),
  }])))
  const [time, memory] = ['ms', 'bytes'].map(key => sizes[1]![key] / sizes[0]![key])
  check(`planning time grows at most 12× (${round(time!)}×)`, time! <= 12)
  check(`planning memory grows at most 12× (${round(memory!)}×)`, memory! <= 12)
}

try {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}. Tokens by DSH's meter; times are medians.`)
  for (const [name, lines] of histories) {
    console.log(`\n${name}: ${lines.length} messages`)
    await compareMethods(lines)
    await compareLengths(lines)
  }
} finally {
  await dsh.dispose()
}
