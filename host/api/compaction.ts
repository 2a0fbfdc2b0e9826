/** The Compaction panel's endpoints. */
import { previewOf } from '../compaction/preview.ts'
import { readSettings } from '../compaction/settings.ts'
import type { CompactionResults, CompactionState } from '../contract.ts'
import type { Services } from '../execution/services.ts'
import type { Handlers } from './dispatch.ts'

export function compactionHandlers({ dsh, compactor, compactionStore: store }: Services): Handlers<keyof CompactionResults> {
  const state = (): CompactionState => ({
    settings: store.current(),
    methods: [...store.methods.values()].map(({ info }) => info),
    unreadable: store.unreadable(),
    unavailable: dsh.unavailable().filter(({ feature }) => ['instant', 'automatic', 'recall'].includes(feature)),
  })
  return {
    'compaction.settings': async () => state(),
    'compaction.reset': () => store.reset().then(state),
    'compaction.sessions': ({ offset }) => dsh.sessions(offset),

    async 'compaction.save'(request) {
      const { settings, problems } = readSettings(request.settings, store.methods)
      if (problems.length > 0) return { valid: false, problems }
      await store.save(settings)
      return { valid: true, value: state() }
    },

    async 'compaction.models'() {
      const { providers, failures } = await dsh.catalog()
      return [
        ...providers.map(({ id, name, models }) => ({ id, name, models, failure: null })),
        ...failures.map(({ id, name, detail }) => ({ id, name, models: [], failure: detail })),
      ]
    },

    async 'compaction.preview'(request) {
      const history = await dsh.history(request.sessionId)
      const { settings, problems } = readSettings(request.settings, store.methods)
      if (problems.length > 0) return { valid: false, problems }
      return { valid: true, value: previewOf(await compactor.tryOut(history, settings), settings.minSavingTokens) }
    },
  }
}
