/**
 * `npm run bench:phases -- [--rounds n]`: what the Plan tab and the next phase cost at phase 50 against phase 5.
 * Two runs of one plan take turns in one DSH, so that they share its sessions and the machine's noise.
 */
import { parseArgs } from 'node:util'
import { startDsh } from '../dsh/dsh.ts'
import { DSH_VERSION } from '../dsh/release.ts'
import { finishPhase, phaseIn, runWith, startPhased } from '../dsh/phases.ts'
import { call, startsExecution } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { until } from '../dsh/until.ts'
import { type Figure, median, report, USABLE_MS } from './report.ts'

const ROUNDS = Number(parseArgs({ options: { rounds: { type: 'string', default: '7' } } }).values.rounds)
if (!Number.isInteger(ROUNDS) || ROUNDS < 1) throw new Error('--rounds takes a whole number from 1.')
const NOTES = 'What this phase did, and what the next should know. '.repeat(10)

const dsh = await startDsh()

/** A run of 50 phases that waits to start phase `next`, counted from 1. */
async function runUpTo(next: number): Promise<Session> {
  const { planner } = await startPhased(dsh, {}, 50)
  for (let position = 1; position < next - 1; position++) {
    await dsh.api.get('run.start', { slot: (await runWith(planner, { state: 'waiting', position })).can.next })
  }
  await runWith(planner, { state: 'waiting', position: next - 1 })
  return planner
}

/** What the page asks for as the tab opens. */
async function openTab({ id: sessionId }: Session) {
  const start = performance.now()
  const [
    ,
    {
      runs: [run],
    },
  ] = await Promise.all(['status', 'runs'].map(endpoint => dsh.api.get(endpoint, { sessionId })))
  await Promise.all(['run.plan', 'run.files'].map(endpoint => dsh.api.get(endpoint, { run: run.ref })))
  return { run, ms: performance.now() - start }
}

/** To the executor's first request. A phase starts only once, so later rounds start it again, by the same path. */
async function startPhase(planner: Session, { position, can, phases }: any, next: number): Promise<number> {
  const start = performance.now()
  const { sessionId } = await dsh.api.get('run.start', {
    slot: phases[next - 1].sessionId === null && position === next - 1 ? can.next : can.phaseAgain,
  })
  const { at } = await dsh.model.first({ sessionId })
  await until('the phase to be over', async () => (await openTab(planner)).run.can.phaseAgain)
  await planner.sibling(sessionId).idle()
  return at - start
}

try {
  dsh.model.on({}, request => {
    const phase = phaseIn(request)
    if (phase === undefined) return undefined
    if (startsExecution(request)) return call('write', { file_path: `piece-${phase}.txt`, content: `${phase}\n` })
    return request.text.includes('Recorded.') ? { text: 'Over.' } : finishPhase('done', NOTES)
  })
  console.error('Running 4 phases of one run, and 49 of another')
  const [warmUp, ...runs] = [
    { next: 2, planner: await runUpTo(2) },
    { next: 5, planner: await runUpTo(5) },
    { next: 50, planner: await runUpTo(50) },
  ]

  const figures: Figure[] = []
  for (const restarts of [false, true]) {
    const times = runs.map(() => ({ open: [] as number[], start: [] as number[] }))
    for (let round = 0; round < ROUNDS; round++) {
      console.error(`Round ${round + 1} of ${ROUNDS}${restarts ? ', after a restart' : ''}`)
      if (restarts) await dsh.restart()
      // DSH's own first session after a start is slow, whichever run it belongs to.
      await startPhase(warmUp.planner, (await openTab(warmUp.planner)).run, warmUp.next)
      for (const index of round % 2 === 0 ? [0, 1] : [1, 0]) {
        const { planner, next } = runs[index]!
        const { run, ms } = await openTab(planner)
        times[index]!.open.push(ms)
        times[index]!.start.push(await startPhase(planner, run, next))
      }
    }
    for (const [key, name] of [
      ['open', 'Opening the tab'],
      ['start', 'Starting a phase'],
    ] as const) {
      const [early, late] = times.map(samples => median(samples[key])) as [number, number]
      figures.push(
        { name: `${name}${restarts ? ' after a restart' : ''}, at phase 5`, value: early, unit: ' ms' },
        { name: '  at phase 50', value: late, unit: ' ms', target: key === 'open' ? USABLE_MS : undefined },
        { name: '  growth', value: late / early, unit: '×', target: 50 / 5 },
      )
    }
  }
  report(figures)
  console.log(`\nDSH ${DSH_VERSION}. Times are medians of ${ROUNDS}.`)
} finally {
  await dsh.dispose()
}
