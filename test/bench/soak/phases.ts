/** For the soak: a plan in three phases under races and kills. Each phase must start once, and in its turn. */
import { setTimeout as sleep } from 'node:timers/promises'
import { type Dsh, startDsh } from '../../dsh/dsh.ts'
import { eachPhase, phasedPlan, phaseIn, phaseScript, runsOf, runWith, startPhased } from '../../dsh/phases.ts'
import { startsExecution } from '../../dsh/script.ts'
import type { Session } from '../../dsh/session.ts'
import { until } from '../../dsh/until.ts'
import type { Figure } from '../report.ts'
import type { Fault, Scenario, Trial } from './kills.ts'

const NOTE = 'Leave README.md alone. 别动 README。'

/** The phases whose first message is on disk, in the order in which they started. */
async function phasesOnDisk(planner: Session): Promise<string[]> {
  return (await planner.others())
    .flatMap(id => planner.sibling(id).events('user/message'))
    .filter(({ data }) => data.source.rpcId?.startsWith('great-plan-'))
    .toSorted((a, b) => a.time - b.time)
    .map(({ data }) => /Yours is (\d)/.exec(JSON.stringify(data))![1]!)
}

export async function faultsOf(planner: Session, note: string): Promise<Fault[]> {
  const requests = (await planner.others()).flatMap(id => planner.sibling(id).requests())
  const [phases, starts] = [await phasesOnDisk(planner), requests.filter(startsExecution)]
  const faults: Partial<Record<Fault, boolean>> = {
    'plan doubled':
      new Set(phases).size < phases.length ||
      new Set(starts.map(({ sessionId }) => sessionId)).size > new Set(starts.map(phaseIn)).size,
    'plan lost': [...new Set(phases)].join('') !== '123',
    'note lost': requests.some(({ text }) => !text.includes(note)),
  }
  return (Object.keys(faults) as Fault[]).filter(fault => faults[fault])
}

/** Does what the tab offers until the run is done. */
async function seeThrough(planner: Session): Promise<void> {
  for (let clicks = 0; clicks < 10; clicks++) {
    const { state, can, phases, position } = await until('a pause', () =>
      runsOf(planner).then(([run]) => run?.state !== 'running' && run),
    )
    const slot = can.retry ?? can.next
    if (slot) await planner.dsh.api.get('run.start', { slot })
    else if (state === 'done') return
    else await planner.sibling(phases[position].sessionId).chat('Go on.')
  }
}

async function prepare(dsh: Dsh, automatic: boolean): Promise<Trial> {
  dsh.model.on({}, phaseScript)
  const planner = await dsh.session()
  const review = await planner.plan({ plan: phasedPlan(), steps: [] })
  const request = { review, route: 'fresh', phases: eachPhase(), automatic, note: NOTE }
  return {
    async start() {
      await dsh.api.get('execute', request)
      await (automatic ? runWith(planner, { state: 'done' }) : seeThrough(planner))
    },
    async finish() {
      const standing = await until('recovery', () =>
        planner.standing().then(found => found.state !== 'working' && found),
      )
      const [run] = await runsOf(planner)
      if (standing.state !== 'executed')
        await (standing.state === 'reopenable' ? dsh.api.get('execute', request) : dsh.api.get('retry', { review }))
      await seeThrough(planner)
      return {
        found: run ? `phase ${run.position + 1} ${run.can.retry ? 'stalled' : run.state}` : standing.state,
        faults: await faultsOf(planner, NOTE),
      }
    },
  }
}

export const PHASE_SCENARIOS: Scenario[] = [
  { name: 'phases, by hand', prepare: dsh => prepare(dsh, false) },
  { name: 'phases, automatic', prepare: dsh => prepare(dsh, true) },
]

/**
 * At each boundary, a click races a second tab and the switch that continues automatically. Their head starts cycle.
 */
async function race(dsh: Dsh, round: number): Promise<Session> {
  dsh.model.on({}, phaseScript)
  const { planner } = await startPhased(dsh, { note: NOTE })
  const { ref: run } = await runWith(planner, { state: 'waiting' })
  for (const position of [1, 2]) {
    await until(
      `phase ${position} to be done`,
      async () => (await runsOf(planner))[0].phases[position - 1].state === 'done',
    )
    const slot = { run, position, attempt: 0 }
    const rivals = [
      ['run.start', { slot }],
      ['run.start', { slot }],
      ['run.start', { slot, note: `${NOTE} Too.` }],
      ['run.automatic', { run, on: true }],
    ] as const
    await Promise.all(
      rivals.map(([endpoint, request], index) =>
        sleep(((round + position) * (index + 1) * 7) % 23).then(() => dsh.api.ask(endpoint, request)),
      ),
    )
  }
  await runWith(planner, { state: 'done' })
  return planner
}

export async function soakPhaseRaces(count: number): Promise<Figure[]> {
  const dsh = await startDsh()
  try {
    const planners = []
    for (let round = 1; round <= count; round++) planners.push(await race(dsh, round))
    // Counted at the end, so that a phase that started late is seen.
    const faults = await Promise.all(planners.map(planner => faultsOf(planner, NOTE)))
    const having = (fault: Fault) => faults.filter(found => found.includes(fault)).length
    return [
      { name: 'Runs in three phases, raced at each boundary', value: count },
      { name: '  with a phase doubled', value: having('plan doubled'), target: 0 },
      { name: '  with a phase skipped', value: having('plan lost'), target: 0 },
      { name: '  with the note lost', value: having('note lost'), target: 0 },
    ]
  } finally {
    await dsh.dispose()
  }
}
