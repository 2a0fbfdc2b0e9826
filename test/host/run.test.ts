// The states of a run and the moves between them, as a table.
import { describe, expect, test } from 'vitest'
import { listRuns } from '../../host/runs/view/list.ts'
import { apply } from '../../host/runs/model/apply.ts'
import { isSettled } from '../../host/runs/model/attempts.ts'
import { offersOf } from '../../host/runs/model/offers.ts'
import { NO_PROGRESS } from '../../host/runs/model/run.ts'
import { nextStep } from '../../host/runs/model/steps.ts'
import { viewOf } from '../../host/runs/view/view.ts'

const heading = number => ({ title: `Phase ${number}: Part`, line: number })
const blank = (phases = 3) => ({
  ref: { sessionId: 'planner', planSeq: 1, number: 0 },
  setup: {
    location: { project: '/project' },
    division:
      phases > 1
        ? { phases: Array.from({ length: phases }, (_, index) => [heading(index + 1)]), skipped: [] }
        : undefined,
  },
  route: 'fresh',
  attempts: [],
  automatic: 'on',
  finished: false,
  assessments: [],
})

const idOf = (phase, number = 0) => `session-${phase}-${number}`
const FAILURE = { code: 'create-failed' }
const order = (phase, number = 0) => ({
  type: 'ordered',
  attempt: {
    position: phase - 1,
    number,
    sessionId: idOf(phase, number),
    note: '',
    handoff: { state: 'starting' },
  },
})
const started = (phase, number = 0) => [
  order(phase, number),
  { type: 'delivered' },
  { type: 'linked', sessionId: idOf(phase, number) },
]
const seen = (phase, progress, rest = {}) => ({
  type: 'observed',
  sessionId: idOf(phase),
  seen: {
    progress: { ...NO_PROGRESS, ...progress },
    running: progress.state === 'running' || progress.reason === 'asking',
    endedWell: false,
    told: [],
    ...rest,
  },
})
const DONE = { status: 'done', notes: 'NOTES' }
const reports = phase => seen(phase, { state: 'done', report: DONE }, { endedWell: true })
const chats = phase => seen(phase, { state: 'running', report: DONE })
const asks = (phase, report = null) => seen(phase, { state: 'needs-you', reason: 'asking', report })
const blocks = phase => seen(phase, { state: 'blocked', report: { status: 'blocked', notes: 'WHY' } })
const done = (...phases) => phases.flatMap(phase => [...started(phase), reports(phase)])
const stalls = { type: 'undelivered', state: 'stalled', failure: FAILURE }
const mark = phase => ({ type: 'marked', sessionId: idOf(phase) })
const lost = phase => ({ type: 'lost', sessionId: idOf(phase), failure: { code: 'session-not-found' } })
const [on, off] = [true, false].map(value => ({ type: 'switched', on: value }))
const restarted = { type: 'restarted', atWork: [] }

const hindered = { type: 'hindered', failure: FAILURE, at: 0 }
const undoOf = (phase, redo?) => ({
  type: 'undo-ordered',
  undo: { position: phase - 1, sessionIds: [idOf(phase)], pairs: [], at: 1 },
  redo: redo && { position: phase - 1, note: '' },
})
const written = { type: 'undo-written', outcome: { left: [] } }
const writeFails = { type: 'undo-failed', failure: FAILURE }
const released = phase => ({ type: 'released', sessionId: idOf(phase) })

const marked = phase => [mark(phase), released(phase)]

const after = (events, run = blank()) => events.flat().reduce(apply, run)
const nameOf = slot => `${slot.position + 1}${"'".repeat(slot.attempt)}`

function stepOf(run) {
  const step = nextStep(run)
  return [step?.kind, step?.slot && nameOf(step.slot)].filter(Boolean).join(' ')
}

/** The state, the phase that it is about, the reason, and the phase that is its cause. */
function statusInWords(run) {
  const { state, number, reason, cause } = viewOf(run)
  return [state, number, reason, cause !== undefined && `at ${cause + 1}`].filter(Boolean).join(' ')
}

/** Those that start or pass an attempt. A prime marks a second attempt. */
function offers(run, later?) {
  const { next, retry, phaseAgain, markDone, runAgain } = offersOf(run, later)
  const slots = Object.entries({ next, retry, redo: phaseAgain, mark: markDone }).filter(([, slot]) => slot)
  return [...slots.map(([name, slot]) => `${name} ${nameOf(slot)}`), ...(runAgain ? ['again'] : [])].join(', ')
}

describe('a run in three phases that goes on by itself', () => {
  // prettier-ignore
  test.each([
    ['ordered',                    [order(1)],                                                           'running 1 starting',        '',         ''],
    ['cut off by a restart',       [order(1), restarted],                                                'running 1 inspecting',      'inspect',  'retry 1'],
    ['so, and not found',          [order(1), restarted, hindered],                                      'failed 1 uncertain',        'inspect',  'retry 1'],
    ['stalled',                    [order(1), stalls],                                                   'failed 1 stalled',          '',         'retry 1'],
    ['delivered',                  [order(1), { type: 'delivered' }],                                    'running 1 working',         'link',     ''],
    ['at work',                    [...started(1), seen(1, { state: 'running' })],                       'running 1 working',         '',         ''],
    ['at work when DSH stopped',   [...started(1), seen(1, { state: 'running' }), restarted],            'failed 1 interrupted',      '',         "redo 1', mark 1, again"],
    ['at work through a reload',   [...started(1), { ...restarted, atWork: [idOf(1)] }],                 'running 1 working',         '',         ''],
    ['asking',                     [...started(1), asks(1)],                                             'needs-you 1 asking',        '',         ''],
    ['reported, in mid-turn',      [...started(1), chats(1)],                                            'running 1 working',         '',         ''],
    ['reported',                   done(1),                                                              'running 2 continuing',      'start 2',  "next 2, redo 1', again"],
    ['so, and the start failed',   [...done(1), hindered],                                               'waiting 2 hindered',        'start 2',  "next 2, redo 1', again"],
    ['switched off',               [...done(1), off],                                                    'waiting 2 click',           '',         "next 2, redo 1', again"],
    ['restarted',                  [...done(1), restarted],                                              'waiting 2 restarted',       '',         "next 2, redo 1', again"],
    ['stopped after its report',   [...started(1), seen(1, { state: 'done', report: DONE })],            'waiting 2 cut-short at 1',  '',         "next 2, redo 1', again"],
    ['blocked',                    [...started(1), blocks(1)],                                           'blocked 1 reported',        '',         "redo 1', mark 1, again"],
    ['just marked done',           [...started(1), blocks(1), mark(1)],                                  'waiting 2 marked at 1',     'release',  "next 2, redo 1', again"],
    ['marked done',                [...started(1), blocks(1), marked(1)],                                'waiting 2 marked at 1',     '',         "next 2, redo 1', again"],
    ['marked, then switched on',   [...started(1), blocks(1), marked(1), on],                            'running 2 continuing',      'start 2',  "next 2, redo 1', again"],
    ['a redo that stalled',        [...started(1), blocks(1), order(1, 1), stalls],                      'failed 1 stalled',          '',         "retry 1', mark 1, again"],
    ['the next phase stalled',     [...done(1), order(2), stalls],                                       'failed 2 stalled',          '',         'retry 2, again'],
    ['a quick executor',           [...done(1), order(2), reports(2)],                                   'running 2 starting',        '',         ''],
    ['a chat in an earlier phase', [...done(1, 2), chats(1)],                                            'waiting 3 chat at 1',       '',         ''],
    ['a question in that chat',    [...done(1, 2), asks(1, DONE)],                                       'needs-you 1 asking',        '',         ''],
    ['that chat stopped',          [...done(1, 2), chats(1), seen(1, { state: 'done', report: DONE })],  'running 3 continuing',      'start 3',  "next 3, redo 2', again"],
    ['a chat beside the last one', [...done(1, 2), ...started(3), chats(1), reports(3)],                 'running 3 chat at 1',       '',         ''],
    ['a report taken back',        [...done(1), ...started(2), blocks(1), reports(2)],                   'blocked 1 reported',        '',         "redo 1', mark 1, again"],
    ['that one marked done',       [...done(1, 2), blocks(1), marked(1)],                                'waiting 3 marked at 1',     '',         "next 3, redo 2', again"],
    ['a done session deleted',     [...done(1), lost(1)],                                                'running 2 continuing',      'start 2',  "next 2, redo 1', again"],
    ['a blocked session deleted',  [...started(1), blocks(1), lost(1)],                                  'failed 1 error',            '',         "redo 1', mark 1, again"],
    ['finished',                   done(1, 2, 3),                                                        'done 3',                    '',         "redo 3', again"],
    ['a chat after the finish',    [...done(1, 2, 3), chats(3)],                                         'done 3',                    '',         ''],
    ['blocked after the finish',   [...done(1, 2, 3), blocks(2)],                                        'blocked 2 reported',        '',         "redo 2', mark 2, again"],
    ['in mid-undo',                [...done(1, 2, 3), undoOf(3)],                                        'undoing 3 writing',         'undo',     ''],
    ['an undo that cannot write',  [...done(1, 2), undoOf(2), writeFails],                               'undoing 2 reversing',       'undo',     ''],
    ['that undo reversed',         [...done(1, 2), undoOf(2), writeFails, { type: 'undo-reversed' }],    'running 3 continuing',      'start 3',  "next 3, redo 2', again"],
    ['undone',                     [...done(1, 2), undoOf(2), written],                                  'waiting 2 undone',          '',         "next 2', redo 1', again"],
    ['undone for a redo',          [...done(1, 2), undoOf(2, true), written],                            'running 2 redoing',         "redo 2'",  ''],
    ['so, across a restart',       [...done(1, 2), undoOf(2, true), restarted, written],                 'waiting 2 restarted',       '',         "next 2', redo 1', again"],
    ['undone once replaced',       [...done(1, 2, 3), undoOf(3), { ...written, isReplaced: true }],      'ended 2',                   '',         'again'],
    ['ended',                      [...done(1), order(2), stalls, { type: 'ended', at: 1 }],             'ended 1',                   '',         'again'],
  ])('%s', (_, events, status, step, actions) => {
    const run = after(events)
    expect([statusInWords(run), stepOf(run), offers(run)]).toEqual([status, step, actions])
  })
})

describe('a run whose phases have checks, a pause after the second, and a stronger model', () => {
  const STRONGER = { provider: 'p', model: 'strong' }
  const guarded = {
    ...blank(),
    setup: { ...blank().setup, checks: ['a', 'b', 'c'], pauseAfter: [1], strongerModel: STRONGER },
  }
  const ran = (outcome, number = 0) => ({
    type: 'checked',
    sessionId: idOf(1, number),
    result: { outcome, command: 'a', at: 1 },
    files: { directory: '/project', fingerprint: 'same' },
  })
  const gated = (outcome, number = 0, round = 0) => ({ ...ran(outcome, number), gated: { notes: 'HELD', round } })
  const rests = (reason, number = 0) => ({
    ...seen(1, { state: 'needs-you', reason }, { stall: reason === 'no-report' ? { nudge: 'report' } : undefined }),
    sessionId: idOf(1, number),
  })
  const thrice = number => [1, 2, 3].map(() => gated('failed', number))
  const exhausted = [...started(1), ...thrice(0), rests('no-report')]
  const [ordered, ...arrived] = started(1, 1)
  const stronger = [{ ...ordered, attempt: { ...ordered.attempt, model: STRONGER } }, ...arrived]

  // prettier-ignore
  test.each([
    ['failed, then passed',             [...started(1), gated('failed'), gated('passed'), reports(1)],                  'running 2 continuing',        'start 2'],
    ['failed once, then silent',        [...started(1), gated('failed'), rests('no-report')],                           'running 1 reminding',         'nudge'],
    ['stopped by the user',             [...started(1), gated('stopped'), rests('no-report')],                          'needs-you 1 check-failed',    ''],
    ['cut off by a restart',            [...started(1), gated('running'), restarted, rests('stopped')],                 'needs-you 1 stopped',         ''],
    ['failed three times',              exhausted,                                                                      'running 1 escalating',        "start 1'"],
    ['so, in a run that goes by hand',  [off, ...exhausted],                                                            'running 1 escalating',        "start 1'"],
    ['so, before a restart',            [...exhausted, restarted, on],                                                  'needs-you 1 check-failed',    ''],
    ['so, and then stopped',            [...started(1), ...thrice(0), rests('stopped')],                                'needs-you 1 stopped',         ''],
    ['so, and once since a message',    [...exhausted, gated('failed', 0, 9)],                                          'running 1 reminding',         'nudge'],
    ['so, on the stronger model too',   [...exhausted, ...stronger, released(1), ...thrice(1), rests('no-report', 1)],  'needs-you 1 check-failed',    ''],
    ['passed when the user ran it',     [...exhausted, ran('running'), ran('passed'), released(1)],                     'running 2 continuing',        'start 2'],
    ['so, with no report at all',       [...started(1), rests('no-report'), ran('passed'), released(1)],                'running 2 continuing',        'start 2'],
    ['so, in a phase that was stopped', [...started(1), rests('stopped'), ran('passed')],                               'needs-you 1 stopped',         ''],
    ['marked done',                     [...exhausted, marked(1)],                                                      'waiting 2 marked at 1',       ''],
    ['run again on a done phase',       [...done(1), ran('running')],                                                   'running 1 checking',          ''],
    ['failing there',                   [...done(1), ran('failed')],                                                    'waiting 2 check-failed at 1', ''],
    ['stopped there',                   [...done(1), ran('failed'), ran('stopped')],                                    'waiting 2 check-failed at 1', ''],
    ['failing after the finish',        [...done(1, 2, 3), ran('failed')],                                              'done 3 check-failed at 1',    ''],
    ['failing for a later report',      [...done(1), gated('failed'), reports(1)],                                      'needs-you 1 check-failed',    ''],
    ['at the pause, switched on anew',  [...done(1, 2), off, on],                                                       'waiting 3 pause at 2',        ''],
  ])('%s', (_, events, status, step) => {
    const run = after(events, guarded)
    expect([statusInWords(run), stepOf(run)]).toEqual([status, step])
  })
})

test('a check’s refusals are its command’s, and another does not inherit them', () => {
  const ran = (command, outcome, gated?) => ({
    type: 'checked',
    sessionId: idOf(1),
    result: { command, outcome },
    gated,
  })
  const refused = [...started(1), ran('old', 'failed', { notes: '', round: 0 })]
  const refusals = command => viewOf(after([...refused, ran(command, 'passed')])).phases[0].refusals
  expect(['old', 'new'].map(refusals)).toEqual([1, 0])
})

test('a run without phases stays finished, and still collects what the user says', () => {
  const failed = seen(1, { state: 'failed', reason: 'error' }, { told: [{ text: 'LATER' }] })
  const run = after([...started(1), seen(1, { state: 'done', answer: 'ANSWER' }), failed], blank(1))
  expect(viewOf(run)).toMatchObject({ state: 'done', phases: [{ state: 'done', answer: 'ANSWER' }] })
  expect(run.attempts[0].seen.told).toEqual([{ text: 'LATER', later: true }])
})

test('the next run takes over once it may have started, and not when it has stalled', () => {
  const later = events => after(events, { ...blank(), ref: { ...blank().ref, number: 1 } })
  const histories = [[order(1), stalls], [order(1), restarted], started(1)]
  expect(histories.map(events => offers(after(done(1)), later(events)))).toEqual(["next 2, redo 1', again", '', ''])
})

test('a phase whose log did not load in mid-chat is read again, and one whose session is deleted is not', () => {
  const runs = ['internal', 'session-not-found'].map(code =>
    after([...done(1), chats(1), { ...lost(1), failure: { code } }]),
  )
  expect(runs.map(run => isSettled(run, run.attempts[0]))).toEqual([false, true])
})

test('an event that tells nothing new gives the same run', () => {
  const run = after(done(1))
  expect([reports(1), lost(9), { type: 'unhindered' }].filter(event => apply(run, event) !== run)).toEqual([])
})

test('a step that keeps failing is tried ever more seldom, for ten minutes', () => {
  let run = after(done(1))
  const tries = []
  for (let at = 0; at !== null; at = run.trouble.retryAt) {
    tries.push(at / 1000)
    run = apply(run, { type: 'hindered', failure: FAILURE, at })
  }
  expect([tries.slice(0, 9), tries.at(-1)]).toEqual([[0, 1, 2, 4, 8, 16, 32, 64, 124], 604])
  expect(viewOf(run)).toMatchObject({ trouble: { failure: FAILURE, retryAt: null }, can: { next: { position: 1 } } })
})

const tokens = input => ({ models: [{ provider: 'p', model: 'm', input, cached: 10, output: 1 }], unreported: 0 })
const using = (event, input) => ({ ...event, seen: { ...event.seen, usage: tokens(input) } })
const limit = count => ({ type: 'limited', tokens: count })
const stalled = (progress, stall) => seen(1, progress, { stall })
const outage = stalled({ state: 'failed', reason: 'error' }, { nudge: 'outage', at: 5000 })
const silence = stalled({ state: 'needs-you', reason: 'no-report' }, { nudge: 'report' })

test.each([
  ['the next phase', reports(1), 'start 2', 'waiting 2 token-limit'],
  ['a try after an outage', outage, 'nudge', 'needs-you 1 token-limit'],
  ['a reminder', silence, 'nudge', 'needs-you 1 token-limit'],
])('a token limit holds back %s once it is passed, subagents included', (_, event, free, held) => {
  const atLimit = [...started(1), limit(100), using(event, 89)]
  const past = [...atLimit, { type: 'delegated', sessionId: idOf(1), usage: tokens(0) }]
  const histories = [atLimit, past, [...past, limit(111)], [...past, limit(undefined)]]
  expect(histories.map(events => stepOf(after(events)) || statusInWords(after(events)))).toEqual([
    free,
    held,
    free,
    free,
  ])
})

describe('in the list of runs', () => {
  const working = [...started(1), seen(1, { state: 'running' })]
  const checkFails = { type: 'checked', sessionId: idOf(1), result: { outcome: 'failed' } }
  const list = (runs, glance?) => listRuns(runs, () => ({ archived: false, ...glance }))

  // prettier-ignore
  test.each([
    ['at work', working, false, 'working'],
    ['between two phases', done(1), false, 'continuing'],
    ['waiting out an outage', [...started(1), outage], false, 'outage'],
    ['about to be reminded', [...started(1), silence], false, 'reminding'],
    ['finished', done(1, 2, 3), false, null],
    ['ended', [...started(1), blocks(1), { type: 'ended', at: 1 }], false, null],
    ['waiting for a click', [off, ...done(1)], true, 'click'],
    ['blocked', [...started(1), blocks(1)], true, 'reported'],
    ['asking', [...started(1), asks(1)], true, 'asking'],
    ['with a failed check', [...done(1), checkFails], true, 'check-failed'],
    ['past its limit', [...started(1), limit(5), using(reports(1), 5)], true, 'token-limit'],
    ['past its limit in an outage', [...started(1), limit(5), using(outage, 5)], true, 'token-limit'],
    ['restarted between phases', [...done(1), restarted], true, 'restarted'],
  ])('whether a run %s needs the user', (_, events, needsUser, reason) => {
    expect(list([after(events)])).toMatchObject([{ needsUser, reason }])
  })

  // prettier-ignore
  test.each([
    ['stopped', [...started(1), seen(1, { state: 'needs-you', reason: 'stopped' }, { stopped: true })], true],
    ['stopped after its report', [...started(1), seen(1, { state: 'done', report: DONE }, { stopped: true })], true],
    ['stopped in a check', [...done(1), { ...checkFails, result: { outcome: 'stopped' } }], true],
    ['marked done', [...started(1), blocks(1), marked(1)], true],
    ['undone', [...done(1), undoOf(1), written], true],
    ['stopped by something else', [...started(1), seen(1, { state: 'needs-you', reason: 'stopped' })], false],
    ['blocked', [...started(1), blocks(1)], false],
  ])('whether the wait of a run that is %s is their own doing', (_, events, byUser) => {
    expect(list([after(events)])).toMatchObject([{ needsUser: true, byUser }])
  })

  test('a run at a pause or cut off needs the user, unless its sessions are archived', () => {
    const pausing = { ...blank(), setup: { ...blank().setup, pauseAfter: [0] } }
    expect(list([after(done(1), pausing)])).toMatchObject([{ needsUser: true, reason: 'pause' }])
    expect(list([after([...working, restarted])])).toMatchObject([
      { needsUser: true, reason: 'interrupted', tokens: { complete: false } },
    ])
    expect(list([after([...working, restarted])], { archived: true })).toMatchObject([{ needsUser: false }])
  })
})
