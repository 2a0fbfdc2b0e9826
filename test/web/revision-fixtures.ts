import type { AnchoredSection, Passage, QuotedComment, Revising } from '../../host/contract.ts'

export const revising = (overrides?: Partial<Revising>): Revising => ({
  revision: null,
  earlierRevision: null,
  comments: [],
  draft: null,
  stale: [],
  ...overrides,
})

/** Of the plan in `fixtures.ts`. */
export const sections: AnchoredSection[] = [
  {
    id: '0:Retry failed uploads',
    title: 'Retry failed uploads',
    level: 1,
    line: 1,
    lastLine: 14,
    quote: 'Uploads fail for good',
  },
  { id: '0:Steps', title: 'Steps', level: 2, line: 5, lastLine: 10, quote: 'Wrap send() in a retry' },
  { id: '0:Check', title: 'Check', level: 2, line: 11, lastLine: 14, quote: 'Run npm test.' },
].map(section => ({ ...section, anchor: section.id, parents: [] }))

export const comment: QuotedComment = {
  section: '0:Steps',
  anchor: '0:Steps',
  heading: 'Steps',
  quote: 'Wrap send() in a retry',
  text: 'Three attempts are too few.',
}

export const changes: Passage[] = [
  { kind: 'heading', spans: [{ text: '## Steps\n\n' }] },
  { kind: 'added', spans: [{ text: '1. Take a backup.\n' }] },
  {
    kind: 'changed',
    spans: [
      { text: '2. Give up after ' },
      { text: 'three', change: 'removed' },
      { text: 'five', change: 'added' },
      { text: ' attempts.' },
    ],
  },
  { kind: 'removed', spans: [{ text: '3. 在状态栏显示重试次数。\n' }] },
]

export const revision = {
  hash: 'b'.repeat(64),
  title: 'Retry uploads',
  text: '# Retry uploads\n\nGive up after five attempts.\n',
  changes,
}
