/** Looks for a plan that runs twice or never on the real DSH: under races, and under kills. */
import { parseArgs } from 'node:util'
import { report } from './report.ts'
import { CHECK_SCENARIOS } from './soak/checks.ts'
import { soakKills } from './soak/kills.ts'
import { PHASE_SCENARIOS, soakPhaseRaces } from './soak/phases.ts'
import { soakRaces } from './soak/races.ts'
import { ROUTE_SCENARIOS } from './soak/routes.ts'
import { UNDO_FAULTS, UNDO_SCENARIOS } from './soak/undo.ts'

const option = (fallback: string) => ({ type: 'string', default: fallback }) as const
const { values } = parseArgs({ options: { races: option('200'), kills: option('200'), seed: option('1') } })
const [races, kills, seed] = (['races', 'kills', 'seed'] as const).map(name => {
  if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number, not "${values[name]}".`)
  return Number(values[name])
}) as [number, number, number]

// A phased run takes several times as long. Killed along with the routes, it would find them mostly done.
report([
  ...(races > 0 ? [...(await soakRaces(races)), ...(await soakPhaseRaces(Math.ceil(races / 4)))] : []),
  ...(kills > 0
    ? [
        ...(await soakKills(ROUTE_SCENARIOS, kills, seed)),
        ...(await soakKills(PHASE_SCENARIOS, Math.ceil(kills / 4), seed)),
        ...(await soakKills(UNDO_SCENARIOS, Math.ceil(kills / 4), seed, UNDO_FAULTS)),
        ...(await soakKills(CHECK_SCENARIOS, Math.ceil(kills / 4), seed)),
      ]
    : []),
])
