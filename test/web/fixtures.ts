import {
  countChars,
  DEFAULT_SETTINGS,
  type Catalog,
  type DialogData,
  type PlanStatus,
  type Preview,
  type RequestOf,
  type SettingsPage,
  type Standing,
  type Status,
  type Utterance,
} from '../../host/contract.ts'
import { estimate } from './advice-fixtures.ts'
import { revising } from './revision-fixtures.ts'

export const review = { sessionId: 'source', callId: 'call-1', planHash: 'a'.repeat(64) }

export const title = 'Retry failed uploads'

export const plan = `# ${title}

Uploads fail for good on the first network error (\`src/upload.ts:41\`).

## Steps

1. Wrap \`send()\` in a retry with exponential backoff.
2. Give up after five attempts and keep the file in the queue.
3. 在设置页显示重试次数。

## Check

Run \`npm test\`.
`

const efforts = [
  { id: 'off', name: 'Off' },
  { id: 'high', name: 'High' },
  { id: 'max', name: 'Max' },
]

export const flash = {
  id: 'deepseek-v4-flash',
  name: 'DeepSeek-V4-Flash',
  efforts,
  contextWindow: 1_000_000,
  takesImages: false,
  appendsPrompt: true,
}
export const small = { id: 'acme-small', name: 'Acme Small', efforts: [], contextWindow: 32_000, takesImages: true }

export const catalog: Catalog = {
  providers: [
    { id: 'deepseek', name: 'DeepSeek', models: [flash, { ...flash, id: 'deepseek-v4-pro', name: 'DeepSeek-V4-Pro' }] },
    { id: 'acme', name: 'Acme', models: [small] },
  ],
  failures: [],
}

export const currentModel = { provider: 'deepseek', model: flash.id, effort: 'high' }
export const choices = { model: currentModel, preset: 'standard', compactionMode: 'summary' } as const

export const said = (id: string, text: string): Utterance => ({ id, kind: 'message', text, images: [] })

export function planStatus(standing: Standing = { state: 'pending' }): PlanStatus {
  return { review, title, standing, origin: { kind: 'review' }, earlierDrafts: [], lineage: 'uploads' }
}

export function status(standing?: Standing, overrides?: Partial<Status>): Status {
  return { plan: planStatus(standing), keepingPlan: false, oneClick: false, planner: null, ...overrides }
}

export function dialogData(overrides?: Partial<DialogData>): DialogData {
  const preset = (id: string, name: string) => ({ id, name, description: '', builtIn: true, broken: null })
  return {
    ...planStatus(),
    plan,
    revising: revising(),
    ranBefore: null,
    runFailure: null,
    storage: null,
    saidSince: [],
    catalog,
    currentModel,
    presets: [
      preset('standard', '标准模式'),
      preset('minimal', '极简模式'),
      { ...preset('mine', 'My preset'), builtIn: false, broken: 'invalid YAML' },
    ],
    initial: choices,
    remembered: null,
    permissions: [
      { id: 'workspace-write', sandbox: 'workspace-write', approval: 'ask' },
      { id: 'read-only', sandbox: 'read-only', approval: 'ask' },
      { id: 'danger-full-access', sandbox: 'danger-full-access', approval: 'never' },
    ],
    historyHasImages: false,
    settings: DEFAULT_SETTINGS,
    unavailable: [],
    ...overrides,
  }
}

export { estimate }

export const earlier = [said('e1', 'What does this repository do?'), said('e2', 'Never touch the vendor folder.')]

/** Follows the request as the host's does, so that a story's switches have an effect. */
export function preview(
  { options = {}, note }: Omit<RequestOf<'preview'>, 'review'> = {},
  overrides?: Partial<Preview>,
): Preview {
  const ticked = options.earlier ?? ['e2']
  const instructions = 'Make uploads survive a flaky network.'
  const minimal = options.preset === 'minimal'
  const candidates: [Preview['parts'][number]['kind'], string | false | undefined][] = [
    ['intro', 'Carry out the approved plan below. It is the whole scope.'],
    ['budget', options.unlimitedBudget !== false && 'Your token budget is unlimited.'],
    ['runtime', minimal && options.includeRuntimeContext !== false && 'Working directory: /home/ada/uploader'],
    [
      'earlier',
      earlier
        .filter(({ id }) => ticked.includes(id))
        .map(({ text }) => text)
        .join('\n'),
    ],
    ['instructions', options.includeInstructions !== false && instructions],
    ['plan', plan],
    ['note', note],
    ['closing', 'Plan approved — plan mode exited; carry out the plan starting with your next step.'],
  ]
  const parts = candidates.flatMap(([kind, text]) => (text ? [{ kind, text }] : []))
  const chars = countChars(parts.map(({ text }) => text).join('\n\n'))
  return {
    parts,
    chars,
    tokens: Math.ceil(chars / 4),
    contextTokens: estimate.fresh,
    instructions: { count: 1, chars: instructions.length, queued: 0 },
    runtimeContextApplies: minimal,
    earlier: earlier.map(utterance => ({ ...utterance, ticked: ticked.includes(utterance.id) })),
    images: [],
    skills: [],
    directory: '/home/ada/uploader',
    permission: null,
    obstacle: null,
    shown: { digest: `digest-${chars}`, at: 0 },
    ...overrides,
  }
}

export const image = {
  mediaType: 'image/svg+xml',
  data: btoa('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><path fill="#679efe" d="M0 0h8v8H0z"/></svg>'),
}

export function settingsPage(overrides?: Partial<SettingsPage>): SettingsPage {
  return {
    settings: DEFAULT_SETTINGS,
    remembered: [],
    storage: null,
    host: {
      dshVersion: '0.2.1-rc.2',
      pluginVersion: '0.1.0',
      node: 'v24.0.0',
      platform: 'linux',
      unavailable: [],
      warnings: [],
    },
    ...overrides,
  }
}
