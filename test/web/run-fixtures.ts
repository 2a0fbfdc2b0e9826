import type { AssessmentPreview, Phase, PhaseOffer, Run, RunsPage, StartPreview } from '../../host/contract.ts'
import * as changed from './change-fixtures.ts'
import * as fixtures from './fixtures.ts'
import type { Replies } from './stage.ts'

export const ref = { sessionId: 'source', planSeq: 12, number: 0 }
export const cursor = { boot: 'boot-1', at: 1, sessions: ['source'] }
export const slot = (position: number, attempt = 0) => ({ run: ref, position, attempt })

const TITLES = ['Retry in the client', 'Keep failed files in the queue', '在设置页显示重试次数']

export const offer: PhaseOffer = {
  found: TITLES.map((title, index) => ({ title, line: 5 + 4 * index })),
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
  pauseAfter: false,
  reason: null,
  failure: null,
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
  todos: { done: 4, total: 4, current: null },
  report: {
    status: 'done',
    notes: 'send() retries five times.\nThe delays are in <b>src/backoff.ts</b>, as **constants**.',
  },
}
export const running: Phase = {
  ...started,
  state: 'running',
  startedAt: Date.now() - 42_000,
  worked: { ms: 0, since: Date.now() - 42_000 },
  endedAt: null,
  todos: { done: 1, total: 3, current: 'Write the queue to disk' },
}
export const blocked: Phase = {
  ...started,
  state: 'blocked',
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

/** A run whose phase at `position` is `current`. Those before it are done. */
export function run(current: Phase, { position = 1, count = 3 } = {}, overrides?: Partial<Run>): Run {
  const { state } = current
  const stuck = state === 'blocked' || state === 'needs-you' || state === 'failed'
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
    position,
    count,
    number: `${position + 1}`,
    total: `${count}`,
    phases,
    skipped: [],
    doneBefore: [],
    automatic: 'off',
    failure: null,
    retryAt: null,
    retryOn: null,
    hold: null,
    edits: [],
    forgotten: false,
    undo: { phases: phases.map(() => ({ undo: false, redo: null, gap: null, undone: false })), reinstate: null },
    usage: { attempts: [], limit: null },
    can: {
      next: state === 'waiting' ? slot(position) : null,
      retry: null,
      phaseAgain: stuck ? slot(position, 1) : null,
      markDone: stuck ? slot(position) : null,
      continue: stuck && current.reason !== 'asking' ? position : null,
      check: state !== 'running',
      runAgain: state === 'running' ? null : { ...slot(0), run: { ...ref, number: 1 } },
      automatic: count > 1 && state !== 'done',
      edit: count > 1 && state !== 'done',
      end: count > 1 && state !== 'done',
      review: state !== 'running',
    },
    ...overrides,
  }
}

export const finished = run(done, { position: 2 })

const notStarted = run({ ...waiting, state: 'failed', reason: 'error', failure: { code: 'create-failed' } })
export const stalled: Run = {
  ...notStarted,
  can: { ...notStarted.can, retry: slot(1), markDone: null, phaseAgain: null, continue: null },
}

export const page = (runs: Run[], overrides?: Partial<RunsPage>): RunsPage => ({
  plan: null,
  runs,
  storage: null,
  cursor,
  ...overrides,
})

export const unrun = { ...fixtures.planStatus(), plan: fixtures.plan }

const offers = { undo: false, redo: null, gap: null, undone: false }
const takenBack = { ...offers, undo: true, redo: slot(0, 1) }
export const undoable = run(waiting, {}, { undo: { phases: [takenBack, offers, offers], reinstate: null } })
export const undone = run(
  waiting,
  {},
  { undo: { phases: [takenBack, { ...offers, undone: true }, offers], reinstate: { position: 1, at: 1e12 } } },
)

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
export const replies = (runs: Run[], overrides?: Partial<RunsPage>): Replies => ({
  'runs': () => page(runs, overrides),
  'run.plan': () => ({ plan: fixtures.plan }),
  'run.files': () => changed.files,
  'run.diff': () => changed.diff,
  'run.undoPreview': () => changed.undoPreview,
  'run.reinstatePreview': () => changed.undoPreview,
  'run.preview': ({ note }) => startPreview(note),
  'run.start': () => ({ route: 'fresh', sessionId: 'phase-2', warnings: [] }),
  'run.automatic': () => null,
  'run.markDone': () => null,
  'run.end': () => null,
  'run.continue': () => null,
  'run.check': () => null,
  'run.stopCheck': () => null,
  'run.checkOffer': () => ({ command: 'npm test' }),
  'run.reviewPreview': () => assessment,
  'run.review': () => ({ sessionId: 'source' }),
})
