import { describe, expect, test } from 'vitest'
import { onlyReads } from '../../host/dsh/log/reading.ts'
import { loggedChanges } from '../../host/plan/work/logged-changes.ts'
import { numberingOf } from '../../host/plan/phases/division.ts'
import { endedWell, progressOf, workIn } from '../../host/plan/work/progress.ts'
import { turnsIn } from './simulated-host.ts'

const said = { type: 'message', message: { text: 'Go on.' } }
const report = status => ({ type: 'report', status, notes: status })
const end = (reason = 'completed') => ({ type: 'turn-end', reason, at: 1 })
const todos = (...statuses) => ({ type: 'todos', todos: statuses.map(status => ({ content: status, status })) })
const logOf = entries => entries.map((entry, seq) => ({ ...entry, seq }))

function progressIn(entries, { phased = true, ...live } = {}) {
  const log = logOf(entries)
  const session = {
    running: () => false,
    asking: () => false,
    delegating: () => false,
    archived: () => false,
    tracksChanges: () => false,
    timeOf: () => 0,
    turns: () => turnsIn(log),
    ...live,
  }
  return progressOf(session, workIn(log, undefined, phased), phased ? 'report' : 'first-turn').progress
}

function stateOf(entries, options?) {
  const { state, reason } = progressIn(entries, options)
  return reason ?? state
}

describe('progress', () => {
  test.each([
    ['done', true, [report('done'), end()]],
    ['done', true, [report('blocked'), end(), said, report('done'), end()]],
    ['done', false, [report('done'), end('aborted'), said, end()]],
    ['done', false, [report('done'), end('interrupted')]],
    ['blocked', false, [report('done'), end(), said, report('blocked'), end()]],
    ['no-report', false, [report('blocked'), end(), said, end()]],
    ['no-report', false, [todos('completed'), end()]],
    ['stopped', false, [end(), said, { type: 'step' }]],
    ['done', false, [report('done'), end(), said, { type: 'step' }]],
    ['no-report', false, [end('max-tokens')]],
  ])('a phase is %s, and the next may follow unasked: %s (%#)', (state, follows, entries) => {
    expect([stateOf(entries), endedWell(logOf(entries))]).toEqual([state, follows])
  })

  test('a run without phases is done once its session is idle, or has begun another turn', () => {
    const live = { phased: false, running: () => true }
    expect([stateOf([end()], live), stateOf([end(), { type: 'step' }], live)]).toEqual(['running', 'done'])
  })

  const talked = { ...end(), acted: false }
  const turn = did => ({ ...talked, did })
  const yes = () => true

  test.each([
    ['running', [todos('pending'), end(), said], { running: yes }],
    ['done', [todos('completed'), talked, said, end('error'), said], { running: yes }],
    ['stopped', [end('aborted'), { type: 'plan-mode', active: true }, said, end(), said], { running: yes }],
    ['no-work', [said, talked], {}],
    ['no-work', [todos('pending'), end(), said, talked], {}],
    ['done', [todos('pending'), end(), said, end()], {}],
    ['done', [{ type: 'goal-complete' }, talked], {}],
    ['no-work', [said, end()], { tracksChanges: yes }],
    ['done', [said, turn({ mayHaveChanged: true })], { tracksChanges: yes }],
    ['running', [said, { ...end(), did: { delegated: true } }], { delegating: yes }],
    ['error', [said, { ...end(), did: { delegated: true } }, { ...end('error'), did: { heardBack: true } }], {}],
    ['done', [said, turn({ delegated: true }), turn({ heardBack: true })], {}],
    ['archived', [said, talked], { archived: yes }],
  ])('a run without phases is %s (%#)', (state, entries, live) => {
    expect(stateOf(entries, { phased: false, ...live })).toBe(state)
  })

  test('time counts work and the wait for a subagent, but no wait for the user and no talk after the report', () => {
    const span = (from, to) => ({ from, to })
    const entries = [
      turn({ spans: [span(0, 10), span(100, 110)] }),
      turn({ spans: [span(1000, 1010)], delegated: true }),
      report('done'),
      turn({ spans: [span(1500, 1510)], heardBack: true }),
      turn({ spans: [span(9000, 9500)] }),
    ]
    expect(progressIn(entries).worked).toEqual({ ms: 10 + 10 + 10 + 500, since: null })
  })
})

test.each([
  ['ls -a | head -5', true],
  ['cd src && git status 2>/dev/null; grep -rn "x" .', true],
  ['echo x >> marker.txt', false],
  ['cat $(rm x)', false],
  ['ls && npm test', false],
  ['find . -delete', false],
  ['tree -o layout.txt', false],
  ['git diff --output=x.patch', false],
  ['sed -n -i p x', false],
  ['find . -fprint list', false],
  ['cat <(npm run gen)', false],
  ['git commit -am x', false],
])('`%s` only reads: %s', (command, expected) => {
  expect(onlyReads('bash', JSON.stringify({ command }))).toBe(expected)
})

test.each([
  [['Phase 1', 'Phase 2', 'Phase 3'], [[0], [2]], '1 3 of 3'],
  [['Phase 0', 'Phase 1', 'Phase 2'], [[0], [1, 2]], '0 1–2 of 2'],
  [['第 4 阶段', '第 5 阶段', '第 6 阶段'], [[0, 2]], '4+6 of 6'],
  [['阶段一', '阶段二', '阶段三'], [[1], [2]], '2 3 of 3'],
  [['Step 1', 'Step 2', 'Step 1'], [[2]], '3 of 3'],
])('%j run as %j are numbered %s', (titles, groups, expected) => {
  const headings = titles.map((title, line) => ({ title: `${title}: Part`, line }))
  const phases = groups.map(group => group.map(index => headings[index]))
  const { numbers, total } = numberingOf({
    phases,
    skipped: headings.filter(heading => !phases.flat().includes(heading)),
  })
  expect(`${numbers.join(' ')} of ${total}`).toBe(expected)
})

describe('changed files', () => {
  const file = (path, added = 1, deleted = 0) => ({ path, added, deleted })

  test('an older run counts by its stored summaries, and its other turns by their file tools', () => {
    const turn = (number, path, mayHaveChanged) => ({
      number,
      endSeq: number * 10,
      mayHaveChanged,
      edits: [{ seq: number * 10 - 1, path, hunks: [{ before: 'a\nb', after: 'a\nc\nd\n' }] }],
    })
    const turns = [turn(1, 'summed.ts', true), turn(3, '/repo/src/../lost.ts', true)]
    const session = {
      turns: () => turns,
      location: () => ({ directory: '/repo', project: '/repo' }),
    }
    expect(
      loggedChanges(session, { entries: logOf([said]), open: true }, [
        { turn: 1, files: [file('summed.ts', 9)], unlisted: 0 },
      ]),
    ).toEqual({ files: [file('lost.ts', 2, 1), file('summed.ts', 9)], unlisted: 0, fileToolsOnly: true })
  })
})
