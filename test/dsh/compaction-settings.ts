import type { Dsh } from './dsh.ts'

/** Saves just these steps as enabled, in this order, with these options. */
export async function configure(dsh: Dsh, steps: Record<string, object>, automatic: object = {}): Promise<void> {
  const { settings } = await dsh.api.get('compaction.settings')
  const others = settings.steps.filter(step => !(step.id in steps)).map(step => ({ ...step, enabled: false }))
  const { problems } = await dsh.api.get('compaction.save', {
    settings: {
      ...settings,
      steps: [...Object.entries(steps).map(([id, options]) => ({ id, enabled: true, options })), ...others],
      automatic: { ...settings.automatic, ...automatic },
    },
  })
  if (problems) throw new Error(JSON.stringify(problems))
}

/** 30,000 tokens of the default model's window. */
export const LOW_THRESHOLD = { thresholdPercent: 3, retainPercent: 0.5 }
