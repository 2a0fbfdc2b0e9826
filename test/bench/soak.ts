/** Looks for a plan that runs twice or never on the real DSH: under races, and under kills. */
import { parseArgs } from 'node:util'
import { report } from './report.ts'
import { soakKills } from './soak/kills.ts'
import { soakRaces } from './soak/races.ts'
import { ROUTE_SCENARIOS } from './soak/routes.ts'

const SCENARIOS = [...ROUTE_SCENARIOS]

const option = (fallback: string) => ({ type: 'string', default: fallback }) as const
const { values } = parseArgs({ options: { races: option('200'), kills: option('200'), seed: option('1') } })
const [races, kills, seed] = (['races', 'kills', 'seed'] as const).map((name) => {
  if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number, not "${values[name]}".`)
  return Number(values[name])
}) as [number, number, number]

report([...races > 0 ? await soakRaces(races) : [], ...kills > 0 ? await soakKills(SCENARIOS, kills, seed) : []])
