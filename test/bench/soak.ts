/** Looks for a plan that runs twice or never on the real DSH: under races, and under kills. */
import { parseArgs } from 'node:util'
import { type Figure, report } from './report.ts'
import { CHECK_SCENARIOS } from './soak/checks.ts'
import { soakKills } from './soak/kills.ts'
import { PHASE_SCENARIOS, soakPhaseRaces } from './soak/phases.ts'
import { soakRaces } from './soak/races.ts'
import { ROUTE_SCENARIOS } from './soak/routes.ts'
import { UNDO_FAULTS, UNDO_SCENARIOS } from './soak/undo.ts'

const option = (fallback: string) => ({ type: 'string', default: fallback }) as const
const { values } = parseArgs({
  options: { races: option('200'), kills: option('200'), seed: option('1'), only: { type: 'string' } },
})
const [races, kills, seed] = (['races', 'kills', 'seed'] as const).map(name => {
  if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number, not "${values[name]}".`)
  return Number(values[name])
}) as [number, number, number]

// A phased run takes several times as long. Killed along with the routes, it would find them mostly done.
const PARTS = [
  { name: 'routes', scenarios: ROUTE_SCENARIOS, share: 1 },
  { name: 'phases', scenarios: PHASE_SCENARIOS, share: 1 / 4 },
  { name: 'undo', scenarios: UNDO_SCENARIOS, share: 1 / 4, sought: UNDO_FAULTS },
  { name: 'checks', scenarios: CHECK_SCENARIOS, share: 1 / 4 },
]

async function soakAll(): Promise<Figure[]> {
  const figures = races > 0 ? [...(await soakRaces(races)), ...(await soakPhaseRaces(Math.ceil(races / 4)))] : []
  for (const { scenarios, share, sought } of kills > 0 ? PARTS : [])
    figures.push(...(await soakKills(scenarios, Math.ceil(kills * share), seed, sought)))
  return figures
}

/** Gives all the kills to one part, or to one of its scenarios. */
function soakOnly(wanted: string): Promise<Figure[]> {
  for (const { name, scenarios, sought } of PARTS) {
    const chosen = scenarios.filter(scenario => [name, scenario.name].includes(wanted))
    if (chosen.length > 0) return soakKills(chosen, kills, seed, sought)
  }
  const names = PARTS.flatMap(part => [part, ...part.scenarios]).map(({ name }) => `"${name}"`)
  throw new Error(`--only takes one of ${names.join(', ')}, not "${wanted}".`)
}

report(await (values.only === undefined ? soakAll() : soakOnly(values.only)))
