import type { Estimate } from '../../host/contract.ts'
import type { Forecast } from '../../web/plan/forecast.ts'

const plan = { tokens: 900, phases: 0, files: 3 }

export const lastRequest = {
  model: { provider: 'deepseek', model: 'deepseek-v4-flash', effort: 'high' },
  tokens: 82_000,
  ageMs: 5000,
  inPlanMode: true,
  compactedSince: false,
  callsWithoutThinking: false,
}

export const estimate: Estimate = {
  inPlace: 84_210,
  instant: 21_480,
  summary: 75_000,
  summaryGuess: 14_900,
  fresh: 9_650,
  basis: {
    inPlace: { rewritten: 81_000, appended: 84_210, unchanged: 82_035 },
    note: { frame: 35, perChar: 0.25 },
    lastRequest,
    thresholdPercent: 80,
  },
  plan,
}

export const forecast: Forecast = {
  tokens: { 'in-place': 84_210, 'instant': 21_480, 'summary': 14_900, 'fresh': 9_650 },
  cached: 82_000,
  cacheMiss: undefined,
  instantHidesNothing: false,
  summarySavesNothing: false,
  contextWindow: 1_000_000,
  threshold: null,
  obstacle: undefined,
  plan,
}
