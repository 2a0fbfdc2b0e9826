import type {
  AssessmentPreview,
  Phase,
  PhaseOffer,
  Run,
  RunsPage,
  StartPreview,
  Stop,
  Trouble,
  Verdict,
  WayOn,
} from '../../host/contract.ts'
import * as changed from './change-fixtures.ts'
import { commitPreview, commits } from './commit-fixtures.ts'
import * as fixtures from './fixtures.ts'
import type { Replies } from './stage.ts'

export const ref = { sessionId: 'source', planSeq: 12, number: 0 }
export const cursor = { boot: 'boot-1', at: 1, sessions: ['source'] }
export const slot = (position: number, attempt = 0) => ({ run: ref, position, attempt })

export const nextStart = (position: number) => ({
  slot: slot(position),
  model: fixtures.currentModel,
  modelName: fixtures.flash.name,
  note: '',
  check: '',
})

const TITLES = ['Retry in the client', 'Keep failed files in the queue', '在设置页显示重试次数']

export const offer: PhaseOffer = {
  found: TITLES.map((title, index) => ({ title, line: 5 + 4 * index })),
  proposal: {},
  obstacle: null,
}

export const waiting: Phase = {
  state: 'waiting',
  title: TITLES[0]!,
  number: '1',
  worked: { ms: 0, since: null },
  sessionId: null,
  earlier: [],
  versions: [],
  model: null,
  modelName: null,
  note: '',
  marked: false,
  check: null,
  lastCheck: null,
  refusals: 0,
  finding: null,
  changedSinceCheck: false,
  doing: null,
  tests: [],
  commits: [],
  pauseAfter: false,
  reason: null,
  startedAt: null,
  endedAt: null,
  todos: null,
  report: null,
  answer: null,
}

const started = {
  ...waiting,
  sessionId: 'target',
  model: fixtures.currentModel,
  modelName: fixtures.flash.name,
  startedAt: 1e12,
  endedAt: 1e12 + 252_000,
  worked: { ms: 252_000, since: null },
}

export const done: Phase = {
  ...started,
  state: 'done',
  reason: null,
  finding: 'unchecked',
  todos: { done: 4, total: 4, current: null },
  report: {
    status: 'done',
    notes: 'send() retries five times.\nThe delays are in <b>src/backoff.ts</b>, as **constants**.',
  },
}
export const running: Phase = {
  ...started,
  state: 'running',
  reason: 'working',
  startedAt: Date.now() - 42_000,
  worked: { ms: 0, since: Date.now() - 42_000 },
  endedAt: null,
  todos: { done: 1, total: 3, current: 'Write the queue to disk' },
  doing: { kind: 'call', tool: 'edit', subject: 'src/queue.ts' },
}
export const blocked: Phase = {
  ...started,
  state: 'blocked',
  reason: 'reported',
  report: { status: 'blocked', notes: 'The queue needs a database, and none is configured.' },
}
export const silent: Phase = {
  ...started,
  state: 'needs-you',
  reason: 'no-report',
  answer: 'Shall I keep the old format readable?',
}
export const failed: Phase = {
  ...started,
  state: 'failed',
  reason: 'error',
  failure: { code: 'executor-failed', detail: 'Insufficient balance' },
}

export const outage: Stop = {
  state: 'retrying',
  reason: 'outage',
  failure: { code: 'executor-failed', detail: 'Overloaded' },
  retryAt: 1e12,
}
export const retrying: Phase = { ...started, ...outage }
export const interrupted: Phase = { ...started, state: 'failed', reason: 'interrupted' }
export const pastLimit: Phase = { ...started, state: 'needs-you', reason: 'token-limit' }

export const folderAway: Trouble = {
  failure: { code: 'directory-missing', detail: '/projects/uploader' },
  retryAt: 1e12,
}

export const verdict = (shortfalls?: Partial<Verdict>): Verdict => ({
  isGreen: shortfalls === undefined,
  isChecking: false,
  changed: false,
  failed: 0,
  unchecked: 0,
  outdated: 0,
  noTests: 0,
  testsChanged: 0,
  testsUnseen: false,
  filesUnseen: false,
  ...shortfalls,
})

const WAYS_ON: WayOn[] = ['continue', 'go-on', 'mark-done', 'redo', 'end']
const offers = { undo: false, redo: null, gap: null, undone: false }
const noUndo = { reinstate: null, failure: null, notBroughtBack: [], kept: [] }

/** A run whose phase at `position` is `current`. Those before it are done. */
export function run(current: Phase, { position = 1, count = 3 } = {}, overrides?: Partial<Run>): Run {
  const { state } = current
  const stuck = state !== 'waiting' && state !== 'running' && state !== 'done'
  const phases = Array.from({ length: count }, (_, index) => {
    const phase = index < position ? done : index === position ? current : waiting
    return {
      ...phase,
      number: `${index + 1}`,
      title: TITLES[index % 3]!,
      sessionId: phase.sessionId && `phase-${index + 1}`,
    }
  })
  return {
    ref,
    review: fixtures.review,
    title: fixtures.title,
    route: 'fresh',
    phased: count > 1,
    state,
    reason: state === 'waiting' ? 'click' : current.reason,
    ...('failure' in current && { failure: current.failure }),
    ...('asked' in current && { asked: current.asked }),
    ...('retryAt' in current && { retryAt: current.retryAt }),
    position,
    count,
    number: `${position + 1}`,
    total: `${count}`,
    phases,
    skipped: [],
    doneBefore: [],
    automatic: 'off',
    causeNumber: null,
    needsUser: state === 'waiting' || (stuck && state !== 'retrying'),
    canResume: false,
    trouble: null,
    verdict: state === 'done' ? verdict({ unchecked: count }) : null,
    finalCheck: null,
    comments: [],
    fixesObstacle: state === 'done' ? null : 'unfinished',
    started: state === 'waiting' ? position : position + 1,
    next: state === 'waiting' ? nextStart(position) : null,
    waysOn: stuck ? WAYS_ON : [],
    edits: [],
    forgotten: false,
    undo: { ...noUndo, phases: phases.map(() => offers) },
    usage: { attempts: [], limit: null },
    can: {
      next: state === 'waiting' ? slot(position) : null,
      retry: null,
      phaseAgain: stuck ? slot(position, 1) : null,
      markDone: stuck ? slot(position) : null,
      continue: stuck && current.reason !== 'asking' ? position : null,
      check: state !== 'running',
      checkAgain: false,
      tests: null,
      fixes: null,
      withdrawFixes: null,
      runAgain: state === 'running' ? null : { ...slot(0), run: { ...ref, number: 1 } },
      automatic: count > 1 && state !== 'done',
      edit: count > 1 && state !== 'done',
      commit: state === 'done',
      end: count > 1 && state !== 'done',
      review: state !== 'running',
    },
    ...overrides,
  } as Run
}

export const finished = run(done, { position: 2 })

const notStarted = run({ ...waiting, state: 'failed', reason: 'stalled', failure: { code: 'create-failed' } })
export const stalled: Run = {
  ...notStarted,
  next: nextStart(1),
  waysOn: ['retry', 'end'],
  can: { ...notStarted.can, retry: slot(1), markDone: null, phaseAgain: null, continue: null },
}

export const page = (runs: Run[], overrides?: Partial<RunsPage>): RunsPage => ({
  plan: null,
  runs,
  own: runs[0]?.ref ?? null,
  storage: null,
  cursor,
  ...overrides,
})

export const unrun = { ...fixtures.planStatus(), plan: fixtures.plan }

const takenBack = { ...offers, undo: true, redo: slot(0, 1) }
export const undoable = run(waiting, {}, { undo: { ...noUndo, phases: [takenBack, offers, offers] } })
export const undone = run(
  waiting,
  {},
  {
    undo: { ...noUndo, phases: [takenBack, { ...offers, undone: true }, offers], reinstate: { position: 1, at: 1e12 } },
  },
)

export const ended = (current: Phase) =>
  run(current, {}, { state: 'ended', reason: null, needsUser: false, waysOn: [] })

const idle = run(waiting)
export const undoing: Run = {
  ...idle,
  state: 'undoing',
  reason: 'writing',
  position: 0,
  number: '1',
  needsUser: false,
  next: null,
  can: { ...idle.can, next: null, check: false, runAgain: null, edit: false, end: false },
}
export const undoUnfinished: Run = {
  ...undoing,
  trouble: folderAway,
  waysOn: ['end'],
  can: { ...undoing.can, end: true },
}
export const undoFailed: Run = {
  ...undoable,
  undo: { ...undoable.undo, failure: { code: 'undo-failed', detail: 'EACCES: src/upload.ts' } },
}
export const withKept: Run = {
  ...undoable,
  undo: {
    ...undoable.undo,
    kept: [
      { at: 1e12, position: 0, kind: 'undo' },
      { at: 1e12 + 60_000, position: 0, kind: 'reinstate' },
      { at: 1e12 + 120_000, position: 0, kind: 'bring-back' },
    ],
  },
}
export const notAllBack: Run = {
  ...undoable,
  undo: { ...undoable.undo, notBroughtBack: ['README.md', 'docs/重试 <b>.md'] },
}

export function startPreview(note = ''): StartPreview {
  return {
    ...fixtures.preview({ note }),
    title: `2/3 ${TITLES[1]}`,
    model: fixtures.currentModel,
    note,
    preset: 'standard',
    catalog: fixtures.catalog,
    said: [],
    check: '',
    phased: true,
    phases: 3,
  }
}

export const assessment: AssessmentPreview = {
  text: 'The plan has been run. What is missing or wrong?',
  digest: 'digest',
  sent: false,
  obstacle: null,
  model: fixtures.currentModel,
  author: fixtures.currentModel,
  current: fixtures.currentModel,
  catalog: fixtures.catalog,
}

/** A host that has these runs. */
export const commented: Run = {
  ...finished,
  comments: [changed.comment, changed.strayComment],
  can: { ...finished.can, fixes: { run: ref, position: 3, attempt: 0 } },
}

export const replies = (runs: Run[], overrides?: Partial<RunsPage>): Replies => ({
  'runs': () => page(runs, overrides),
  'run.plan': () => ({ plan: fixtures.plan }),
  'run.files': () => changed.files,
  'run.diff': () => changed.diff,
  'run.undoPreview': () => changed.undoPreview,
  'run.undoFilePreview': () => ({ ...changed.undoPreview, positions: [], files: changed.undoPreview.files.slice(-1) }),
  'run.comment': () => null,
  'run.reinstatePreview': () => changed.undoPreview,
  'run.commitPreview': () => commitPreview,
  'run.commit': () => commits,
  'run.bringBackPreview': () => changed.bringBackPreview,
  'run.preview': ({ note }) => startPreview(note),
  'run.start': () => ({ route: 'fresh', sessionId: 'phase-2', warnings: [] }),
  'run.automatic': () => null,
  'run.markDone': () => null,
  'run.end': () => null,
  'run.continue': () => null,
  'run.check': () => null,
  'run.checkAgain': () => null,
  'run.restoreTests': () => null,
  'run.acceptTests': () => null,
  'run.stopCheck': () => null,
  'run.checkLog': () => ({ text: 'The whole log\n' }),
  'run.checkOffer': () => ({ command: 'npm test' }),
  'run.reviewPreview': () => assessment,
  'run.review': () => ({ sessionId: 'source' }),
})

export const questions = [
  {
    id: 'store',
    question: 'Where shall the queue be kept?',
    options: [{ label: 'SQLite', description: 'One file, no server' }, { label: 'Postgres' }],
    multiSelect: false,
  },
  { id: 'systems', question: '要支持哪些系统？', options: [{ label: 'Linux' }, { label: 'macOS' }], multiSelect: true },
  { id: 'name', question: 'What shall the <b>table</b> be called?', options: [], multiSelect: false },
]

export const permission = {
  tool: 'bash',
  reason: 'escalate sandbox to danger-full-access: The driver is installed outside the workspace.',
  subject: 'npm install --global better-sqlite3',
}
