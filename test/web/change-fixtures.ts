import type {
  Asides,
  ChangedFile,
  Changes,
  FileDiff,
  LineComment,
  OtherRun,
  RunFiles,
  UndoFile,
  UndoPreview,
} from '../../host/contract.ts'

export const other: OtherRun = {
  ref: { sessionId: 'other-planner', planSeq: 3, number: 0 },
  title: 'Rename the settings',
  sessionId: 'other-executor',
}

export const edited: ChangedFile = { path: 'src/upload.ts', added: 48, deleted: 7, status: 'modified' }
export const added: ChangedFile = { path: 'src/backoff.ts', added: 21, deleted: 0, status: 'added' }
export const renamed: ChangedFile = {
  path: 'docs/重试 <b>.md',
  added: 3,
  deleted: 1,
  status: 'renamed',
  from: 'docs/retry.md',
}
export const image: ChangedFile = { path: 'logo.png', added: 0, deleted: 0, status: 'deleted', binary: true }

const inSight = { gap: null, fileToolsOnly: false, unlisted: 0 }
export const outsideGit = { gap: { reason: 'not-a-repository' }, fileToolsOnly: true, unlisted: 0 } as const

export const changes = (...files: ChangedFile[]): Changes => ({ ...inSight, files })

export const files: RunFiles = {
  ...inSight,
  asPlanned: [edited],
  unplanned: [added, renamed],
  planFile: null,
  unchanged: ['src/settings/'],
  unseen: [],
  leftOut: [],
  phases: [changes(added, edited), null, null],
  others: [],
  stamp: 'spans-1',
}

export const diff: FileDiff = {
  file: edited,
  hunks: [
    { line: 12, oldLine: 10, lines: [' function upload(file) {', '-  send(file)', '+  retry(() => send(file))', ' }'] },
  ],
  withheld: null,
  modes: null,
  notes: [],
}

export const comment: LineComment = {
  id: 'first',
  path: edited.path,
  line: 13,
  quote: { before: [' function upload(file) {', '-  send(file)'], own: '+  retry(() => send(file))', after: [' }'] },
  text: 'Give up after three tries.\n最多重试 <b>三</b> 次 🙂',
}

export const strayComment: LineComment = {
  id: 'second',
  path: edited.path,
  line: 80,
  quote: { before: [], own: '-  log(file.name)', after: [] },
  text: 'Keep this line.',
}

export const undoPreview: UndoPreview = {
  directory: '/projects/uploader',
  positions: [0],
  stayWaiting: [],
  files: [
    { path: 'README.md', action: 'restore', conflict: 'changed' },
    { path: 'src/backoff.ts', action: 'delete', conflict: null },
    { path: 'src/upload.ts', action: 'restore', conflict: null },
  ],
  submodules: [],
  interrupted: false,
  obstacle: null,
  digest: 'files-1',
}

const commits = [
  { id: '3f2a9c1d0b7e4a55c0de', subject: 'Retry uploads that time out' },
  { id: '9b1e77aa41c2d3e4f5a6', subject: '补上 <b>重试</b> 的测试' },
]

export const asides: Asides = {
  byOthers: [{ ...added, path: 'notes/ideas.md' }],
  later: [{ ...added, path: 'owls.md' }],
  doubts: ['background'],
  vanished: ['.env', 'build/'],
  commits,
  switches: [{ from: 'main', to: null }],
}

export const everyConflict: UndoPreview = {
  ...undoPreview,
  files: [
    ...undoPreview.files,
    { path: 'backend/local.db', action: 'delete', conflict: 'only-copy' },
    { path: 'package.json', action: 'restore', conflict: 'both' },
    { path: 'src/renamed.ts', action: 'delete', conflict: 'moved' },
    { path: 'owls.md', action: 'delete', conflict: 'later' },
    { path: 'dev.log', action: 'delete', conflict: 'unsure' },
    { path: 'docs', action: 'restore', conflict: 'blocked' },
  ],
  byOthers: ['notes/ideas.md'],
  doubts: ['commands'],
  vanished: ['api/local.db'],
  commits,
  staged: ['src/upload.ts'],
}

export const manyFiles = (length: number, conflict: UndoFile['conflict'] = null): UndoFile[] =>
  Array.from({ length }, (_, index) => ({ path: `src/part-${index}.ts`, action: 'restore', conflict }))

export const bringBackPreview: UndoPreview = {
  ...undoPreview,
  positions: [],
  files: undoPreview.files.map(file => ({ ...file, action: 'restore' })),
}
