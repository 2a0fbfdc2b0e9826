/** What the host tells the Compaction panel, from the real methods and the real validation. */
import { createRegistry } from '../../host/compaction/registry.ts'
import { DEFAULTS, readSettings } from '../../host/compaction/settings.ts'
import type { CompactionPreview, CompactionState } from '../../host/contract.ts'
import type { Replies } from './stage.ts'

const { methods } = createRegistry()

export const state = (changes: Partial<CompactionState> = {}): CompactionState => ({
  settings: readSettings(DEFAULTS, methods).settings,
  methods: [...methods.values()].map(({ info }) => info),
  unreadable: false,
  unavailable: [],
  ...changes,
})

const item = (id: string, tools: string[], saved: number) => ({
  id, tools, saved,
  before: `<b>${id}</b>\n${'export const retries = 3\n'.repeat(40)}`,
  after: `[compacted: 1000 characters of output hidden. restore_context id: ${id}]`,
})

export const preview: CompactionPreview = {
  before: 134_000,
  after: 84_000,
  belowMinimum: false,
  steps: [
    { id: 'trim', saved: 14_000, problem: null, items: [item('r12', ['read'], 14_000)] },
    { id: 'bulky', saved: 36_000, problem: null, items: [item('r20', ['bash'], 30_000), item('r31', ['grep'], 6000)] },
    { id: 'duplicates', saved: 0, problem: null, items: [] },
  ],
}

export const replies: Replies = {
  'compaction.settings': () => state(),
  'compaction.reset': () => state(),
  'compaction.save': request => {
    const { settings, problems } = readSettings(request.settings, methods)
    return problems.length > 0 ? { valid: false, problems } : { valid: true, value: state({ settings }) }
  },
  'compaction.models': () => [{ id: 'deepseek', name: 'DeepSeek', models: [{ id: 'flash', name: 'Flash' }], failure: null }],
  'compaction.sessions': ({ offset }) => offset === 0
    ? { sessions: [{ id: 'source', title: 'Retry policy' }, { id: 'session-0a1b2c3d', title: null }], next: 2 }
    : { sessions: [{ id: 'old', title: 'Queue migration' }], next: null },
  'compaction.preview': () => ({ valid: true, value: preview }),
}
