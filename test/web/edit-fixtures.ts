import type { DraftPhase, EditPreview, FileChange, PlanDifference, Run } from '../../host/contract.ts'
import * as runs from './run-fixtures.ts'
import type { Replies } from './stage.ts'

export const plan = '# Uploads\n\n## Phase 1: Retry\n\n## Phase 2: Queue\n\n## Phase 3: Settings\n'

/** Each heading of the second level is a phase, and the first has started. */
export function previewOf(text: string): EditPreview {
  const phases = text.split('\n').flatMap((line, index): DraftPhase[] => {
    if (!line.startsWith('## ')) return []
    const title = line.slice(3)
    const standing = { started: title === 'Phase 1: Retry', isNew: !plan.includes(line) }
    return [{ id: title, title, line: index + 1, included: true, check: 'npm test', pause: false, ...standing }]
  })
  const disturbed = phases.some(({ started }) => started) ? null : { titles: ['Phase 1: Retry'], restored: plan }
  return {
    phases,
    disturbed,
    sections: [{ id: '0:Uploads', title: 'Uploads', level: 1, line: 1, lastLine: 7, quote: '' }],
  }
}

export const difference: PlanDifference = {
  changes: [
    { kind: 'heading', spans: [{ text: '## Phase 2: Queue' }] },
    {
      kind: 'changed',
      spans: [{ text: 'Keep it in ' }, { text: 'memory', change: 'removed' }, { text: 'SQLite', change: 'added' }],
    },
    { kind: 'added', spans: [{ text: '## Phase 3: 监控 <b>' }] },
  ],
  dropped: [],
  reopened: [],
  remaining: [
    { title: 'Phase 2: Queue', check: 'npm run e2e', pause: true, was: { check: 'npm test', pause: false } },
    { title: 'Phase 3: 监控 <b>', check: '', pause: false, was: null },
  ],
}

export const fileChange: FileChange = { path: 'docs/tasks.md', digest: 'digest', difference, obstacle: null }

export const waiting = runs.run(runs.waiting)
export const held: Run = {
  ...waiting,
  state: 'waiting',
  reason: 'file',
  next: null,
  can: { ...waiting.can, next: null },
}
export const edited: Run = {
  ...waiting,
  edits: [{ at: 1e12, source: 'tab' }],
  phases: waiting.phases.with(0, { ...waiting.phases[0]!, versions: [0] }),
}

export const replies: Replies = {
  'run.plan': ({ version }) => (version ? { plan: `${plan}\nTheir words.\n`, difference } : { plan }),
  'run.editPreview': ({ text }) => previewOf(text),
  'run.edit': () => null,
  'run.editing': () => null,
  'run.fileChange': () => fileChange,
  'run.fileAnswer': () => null,
}
