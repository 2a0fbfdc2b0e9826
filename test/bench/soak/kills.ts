/** Kills DSH while one trial of every scenario is under way, restarts it, and has each trial say what it lost. */
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { type Dsh, startDsh } from '../../dsh/dsh.ts'
import type { Figure } from '../report.ts'

const FAULTS = ['plan doubled', 'plan lost', 'note lost', 'went on unchecked'] as const
export type Fault = (typeof FAULTS)[number]
export type FileFault = 'file lost' | 'undo half done' | "user's work taken"

export interface Trial {
  /** Does what the user does, and resolves once the last moment worth a kill has passed. It also ends when DSH does. */
  start(): Promise<unknown>
  /**
   * After the restart, does what the user then would, up to the plan's end. `found` is the state that the kill left.
   */
  finish(): Promise<{ found: string; faults: (Fault | FileFault)[] }>
}

export interface Scenario {
  name: string
  /**
   * Sets up sessions of its own. Other trials share the DSH and its model, so it scripts by session and resets nothing.
   */
  prepare(dsh: Dsh): Promise<Trial>
}

/** DSH lists every session at start-up, so a home is replaced before it grows slow. */
const KILLS_PER_HOME = 10

/** A kill shows only as a lost connection. Anything else is a fault of its own. */
function unlessKilled(error: unknown): void {
  if (!(error instanceof TypeError)) throw error
}

const prepareAll = (dsh: Dsh, scenarios: Scenario[]) => Promise.all(scenarios.map(scenario => scenario.prepare(dsh)))

/** How long the trials take together when nothing is killed. */
async function undisturbedMs(dsh: Dsh, scenarios: Scenario[]): Promise<number> {
  const trials = await prepareAll(dsh, scenarios)
  const start = performance.now()
  await Promise.all(trials.map(trial => trial.start()))
  const elapsed = performance.now() - start
  for (const { found, faults } of await Promise.all(trials.map(trial => trial.finish()))) {
    if (faults.length > 0) throw new Error(`With no kill at all: ${faults.join(', ')} (${found}).`)
  }
  return elapsed
}

/** The seed fixes each moment as a share of the undisturbed time. What DSH has done by then varies from run to run. */
export async function soakKills(
  scenarios: Scenario[],
  count: number,
  seed: number,
  sought: readonly string[] = FAULTS,
): Promise<Figure[]> {
  const share = fc.noBias(fc.integer({ min: 0, max: 1000 })).map(thousandths => thousandths / 1000)
  const starts = fc.array(share, { minLength: scenarios.length, maxLength: scenarios.length })
  const rounds = fc.sample(fc.record({ kill: share, starts }), { seed, numRuns: count })
  const results: { scenario: string; found: string; faults: string[] }[] = []

  for (let first = 0; first < count; first += KILLS_PER_HOME) {
    const dsh = await startDsh()
    try {
      const spanMs = await undisturbedMs(dsh, scenarios)
      for (const [offset, round] of rounds.slice(first, first + KILLS_PER_HOME).entries()) {
        dsh.model.reset()
        const trials = await prepareAll(dsh, scenarios)
        // Staggered, so that one kill finds them at different steps. Each has begun by then.
        const killMs = round.kill * spanMs
        const starting = trials.map((trial, index) =>
          sleep((round.starts[index]! * killMs) / 2)
            .then(trial.start)
            .catch(unlessKilled),
        )
        await Promise.all([...starting, sleep(killMs).then(() => dsh.stop('SIGKILL'))])
        await dsh.start()
        for (const [index, result] of (await Promise.all(trials.map(trial => trial.finish()))).entries()) {
          const scenario = scenarios[index]!.name
          results.push({ scenario, ...result })
          if (result.faults.length > 0)
            console.error(`Kill ${first + offset + 1}, ${scenario}, found ${result.found}: ${result.faults.join(', ')}`)
        }
      }
    } finally {
      await dsh.dispose()
    }
    console.error(`${Math.min(first + KILLS_PER_HOME, count)} kills`)
  }

  const states = Object.entries(Object.groupBy(results, ({ scenario, found }) => `  ${scenario}: ${found}`))
  return [
    { name: `Kills, with seed ${seed}`, value: count },
    { name: 'Executions under way, and how they were found', value: results.length },
    ...states.map(([name, group]) => ({ name, value: group!.length })).toSorted((a, b) => a.name.localeCompare(b.name)),
    ...sought.map(fault => ({
      name: `Faults: ${fault}`,
      value: results.filter(({ faults }) => faults.includes(fault)).length,
      target: 0,
    })),
  ]
}
