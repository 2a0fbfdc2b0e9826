/** The Compaction panel's endpoints. */
import type { Outcome } from '../compaction/pipeline.ts'
import { changeOf, savingsOf } from '../compaction/preview.ts'
import { readSettings } from '../compaction/settings.ts'
import type { Checked, CompactionResults, CompactionState, SettingsForm } from '../contract.ts'
import type { Services } from '../services.ts'
import type { Handlers } from './dispatch.ts'

export function compactionHandlers({
  dsh,
  compactor,
  compactionStore: store,
}: Pick<Services, 'dsh' | 'compactor' | 'compactionStore'>): Handlers<keyof CompactionResults> {
  const state = (): CompactionState => ({
    settings: store.current(),
    methods: [...store.methods.values()].map(({ info }) => info),
    unreadable: store.unreadable(),
    unavailable: dsh.unavailable().filter(({ feature }) => ['instant', 'automatic', 'recall'].includes(feature)),
    leftToManager: dsh.managerLoaded(),
  })

  /** Each request runs the steps anew, so the host keeps nothing for a page that may have closed. */
  async function tryOut<T>(
    request: { sessionId: string; settings: SettingsForm },
    tell: (outcome: Outcome, minSavingTokens: number) => T,
  ): Promise<Checked<T>> {
    const history = await dsh.history(request.sessionId)
    const { settings, problems } = readSettings(request.settings, store.methods)
    if (problems.length > 0) return { valid: false, problems }
    return { valid: true, value: tell(await compactor.tryOut(history, settings), settings.minSavingTokens) }
  }

  return {
    'compaction.settings': async () => state(),
    'compaction.reset': () => store.reset().then(state),
    'compaction.sessions': ({ offset }) => dsh.sessions(offset),
    'compaction.savings': request => tryOut(request, (outcome, minimum) => savingsOf(outcome, minimum, request.items)),
    'compaction.change': request => tryOut(request, outcome => changeOf(outcome, request)),

    async 'compaction.save'({ settings, base }) {
      const problems = await store.save(settings, base)
      return problems.length > 0 ? { valid: false, problems } : { valid: true, value: state() }
    },

    async 'compaction.models'() {
      const { providers, failures } = await dsh.catalog()
      const listed = await Promise.all(
        providers.map(async ({ id, name, models }) => ({
          id,
          name,
          models: await Promise.all(
            models.map(async model => ({ ...model, window: await dsh.windowOf(id, model.id) })),
          ),
          failure: null,
        })),
      )
      return [...listed, ...failures.map(({ id, name, detail }) => ({ id, name, models: [], failure: detail }))]
    },
  }
}
