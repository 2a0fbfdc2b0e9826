import type { Dsh } from './dsh.ts'
import type { ModelRequest, Reply } from './model.ts'
import { explore } from './script.ts'
import type { Session } from './session.ts'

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

export const readings = (count: number, chars = 20_000) =>
  Array.from({ length: count }, (_, index) => explore(chars, `part${index}`))

export const toolResults = (request: ModelRequest) =>
  request.messages.filter(({ role }) => role === 'tool').map(({ text }) => text)

/** Runs one turn of these steps, and resolves with its last request. */
export async function work(session: Session, steps: Reply[]): Promise<ModelRequest> {
  session.dsh.model.queue({ sessionId: session.id }, ...steps, { text: 'Done.' })
  await session.chat('Look around.')
  return session.requests().at(-1)!
}
