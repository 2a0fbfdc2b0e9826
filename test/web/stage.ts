/** A stand-in for the host half and for DSH, shared by stories and component tests. */
import type { Endpoint, RequestOf, ResultOf } from '../../host/contract.ts'
import type { HostServices } from '../../web/dsh/port.ts'
import { ProblemError, type Problem } from '../../web/failure.ts'
import { createShared } from '../../web/Providers.tsx'
import * as fixtures from './fixtures.ts'
import { checkout, trialOf } from './phase-fixtures.ts'
import { planFiles } from './plan-file-fixtures.ts'
import { sections } from './revision-fixtures.ts'

export type Replies = { [E in Endpoint]?: (request: RequestOf<E>) => ResultOf<E> | Promise<ResultOf<E>> }

export interface StageOptions {
  /** A reply that throws a `ProblemError` is a refusal; any other throw is a lost connection. */
  replies?: Replies
  language?: string
  /** Opens the dialog. */
  dialog?: { sessionId: string }
  services?: Partial<HostServices>
}

export const never = () => new Promise<never>(() => {})

export const refuse = (problem: Problem) => (): never => {
  throw new ProblemError(problem)
}

const USUAL: Replies = {
  'status': () => fixtures.status(),
  'dialog': () => fixtures.dialogData(),
  'estimate': () => fixtures.estimate,
  'preview': request => fixtures.preview(request),
  'start.checkout': () => checkout,
  'start.try': ({ command }) => trialOf(command),
  'sections': () => sections,
  'plan.files': () => planFiles,
  'image': () => fixtures.image,
  'execute': ({ route }) => ({ route, sessionId: route === 'fresh' ? 'target' : 'source', warnings: [] }),
  'retry': () => ({ route: 'fresh', sessionId: 'target', warnings: [] }),
  'cancel': () => ({ cancelled: true }),
  'wait': never,
  'settings': () => fixtures.settingsPage(),
  'settings.update': change => fixtures.settingsPage({ settings: { ...fixtures.settingsPage().settings, ...change } }),
  'checkpoints': () => ({ bytes: 48_300_000 }),
  'checkpoints.clear': () => ({ bytes: 0 }),
  'settings.forget': () => fixtures.settingsPage(),
}

export function createStage({ replies, language = 'en', dialog, services }: StageOptions = {}) {
  const log: { name: string; payload: unknown }[] = []
  const record = (name: string) => async (payload: unknown) => void log.push({ name, payload })
  const shared = createShared(
    {
      async call(endpoint, payload) {
        log.push({ name: endpoint, payload })
        const reply = { ...USUAL, ...replies }[endpoint as Endpoint] as (request: unknown) => unknown
        try {
          return { ok: true, value: await reply(payload) }
        } catch (error) {
          if (error instanceof ProblemError) return { ok: false, failure: error.problem }
          throw error
        }
      },
      currentSession: { getSnapshot: () => 'source', subscribe: () => () => {} },
      openSession: record('openSession'),
      dismissReview: record('dismissReview'),
      ...services,
    },
    language,
  )
  if (dialog) shared.flow.send(dialog.sessionId, { type: 'opened' })
  return {
    shared,
    /** What was sent to an endpoint, or passed to one of DSH's services, oldest first. */
    requests: (name: string) => log.filter(entry => entry.name === name).map(entry => entry.payload),
  }
}
