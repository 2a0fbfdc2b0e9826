/** What the host tells the Compaction panel, from the real methods and the real validation. */
import { createRegistry } from '../../host/compaction/registry.ts'
import { DEFAULTS, readSettings } from '../../host/compaction/settings.ts'
import type { CompactionState, Savings, SettingsForm } from '../../host/contract.ts'
import type { Replies } from './stage.ts'

const { methods } = createRegistry()

export const state = (changes: Partial<CompactionState> = {}): CompactionState => ({
  settings: readSettings(DEFAULTS, methods).settings,
  methods: [...methods.values()].map(({ info }) => info),
  unreadable: false,
  unavailable: [],
  leftToManager: false,
  ...changes,
})

export const form = state().settings as SettingsForm

const window = { tokens: 1_000_000, latestThreshold: 678_464 }
export const providers = [
  { id: 'deepseek', name: 'DeepSeek', models: [{ id: 'flash', name: 'Flash', window }], failure: null },
]

export const idlePreview = {
  current: undefined,
  sessions: [],
  error: null,
  loading: false,
  run() {},
  showMore() {},
  open() {},
}

const step = (id: string, ...items: [string, string, number][]) => ({
  id,
  saved: items.reduce((sum, item) => sum + item[2], 0),
  problem: null,
  count: items.length,
  items: items.map(([id, tool, saved]) => ({ id, tools: [tool], saved })),
})

export const savings: Savings = {
  before: 134_000,
  after: 84_000,
  belowMinimum: false,
  steps: [
    step('trim', ['r12', 'read', 14_000]),
    step('bulky', ['r20', 'bash', 30_000], ['r31', 'grep', 6000]),
    step('duplicates'),
  ],
}

export const replies: Replies = {
  'compaction.settings': () => state(),
  'compaction.reset': () => state(),
  'compaction.save': request => {
    const { settings, problems } = readSettings(request.settings, methods)
    return problems.length > 0 ? { valid: false, problems } : { valid: true, value: state({ settings }) }
  },
  'compaction.models': () => providers,
  'compaction.sessions': ({ offset }) =>
    offset === 0
      ? {
          sessions: [
            { id: 'source', title: 'Retry policy' },
            { id: 'session-0a1b2c3d', title: null },
          ],
          next: 2,
        }
      : { sessions: [{ id: 'old', title: 'Queue migration' }], next: null },
  'compaction.savings': () => ({ valid: true, value: savings }),
  'compaction.change': ({ id, page }) => ({
    valid: true,
    value: {
      before: `<b>${id}</b>, page ${page}\n${'export const retries = 3\n'.repeat(40)}`,
      after: `[compacted: 1000 characters of output hidden. restore_context id: ${id}]`,
      pages: 2,
    },
  }),
}
