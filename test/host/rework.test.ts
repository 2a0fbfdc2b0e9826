// Which phases a plan has once it is changed in mid-run, and when a change to its file is worth a question.
import { describe, expect, test } from 'vitest'
import { gistOf } from '../../host/plan/markdown/unticked.ts'
import { divide, numberingOf } from '../../host/plan/phases/division.ts'
import { editionOf, restored, rework } from '../../host/plan/phases/rework.ts'
import { fileChangeIn, following, isNews } from '../../host/runs/model/differences.ts'
import { listRuns } from '../../host/runs/view/list.ts'
import { apply } from '../../host/runs/model/apply.ts'
import { offersOf } from '../../host/runs/model/offers.ts'
import { NO_PROGRESS } from '../../host/runs/model/run.ts'
import { statusOf } from '../../host/runs/model/status.ts'
import { nextStep } from '../../host/runs/model/steps.ts'
import { editionAt } from '../../host/runs/model/versions.ts'

const section = (name, number) =>
  `## Phase ${number}: ${name}\n\n- [ ] Write the ${name}.\n- [ ] Document the ${name}.\n`
const planOf = (...names) => `# Shop\n\nKeep it small.\n\n${names.map((name, at) => section(name, at + 1)).join('\n')}`
const PLAN = planOf('Store', 'Cart', 'Checkout', 'Search')
const CHECKS = ['test store', 'test cart', 'test checkout', '']
const EDITION = { plan: PLAN, division: divide(PLAN), checks: CHECKS, pauseAfter: [1] }

function accept(text, edition = EDITION, started = 1, tried = started) {
  const draft = rework(edition, started, text)
  return editionOf(
    draft,
    draft.rows.filter(row => !row.started),
    tried,
  )
}

/** Each session as "title | check", with a mark for a pause. */
const sessionsOf = ({ division, checks, pauseAfter }) =>
  division.phases.map((headings, at) => {
    const title = headings.map(heading => heading.title.replace(/^Phase \d+: /, '')).join('+')
    return [title, checks?.[at], pauseAfter?.includes(at) && 'pause'].filter(Boolean).join(' | ')
  })

describe('checks and pauses follow their phases', () => {
  const [store, cart, checkout] = ['Store | test store', 'Cart | test cart | pause', 'Checkout | test checkout']
  test.each([
    ['reordered and renumbered', planOf('Store', 'Search', 'Checkout', 'Cart'), [store, 'Search', checkout, cart]],
    ['dropped', planOf('Store', 'Checkout', 'Search'), [store, checkout, 'Search']],
    ['added', planOf('Store', 'Login', 'Cart', 'Checkout', 'Search'), [store, 'Login', cart, checkout, 'Search']],
    ['renamed', PLAN.replace('2: Cart', '2: Basket'), [store, 'Basket | test cart | pause', checkout, 'Search']],
    ['rewritten', PLAN.replaceAll('Cart', '购物车 🛒'), [store, '购物车 🛒 | test cart | pause', checkout, 'Search']],
    ['put off', PLAN.replace('2: Cart', '2: Cart (deferred)'), [store, checkout, 'Search']],
    ['all dropped', planOf('Store'), [store]],
    ['saved on Windows', `\uFEFF${PLAN.replaceAll('\n', ' \r\n')}`, [store, cart, checkout, 'Search']],
    [
      'one put above the started',
      PLAN.replace('## Phase 1', `${section('Login', 0)}\n## Phase 1`),
      [store, 'Login', cart, checkout, 'Search'],
    ],
  ])('%s', (_name, text, expected) => expect(sessionsOf(accept(text))).toEqual(expected))

  test('in a list', () => {
    const listOf = (...steps) => `# Shop\n\n## Steps\n\n${steps.map((step, at) => `${at + 1}. ${step}\n`).join('')}`
    const plan = listOf('Build the store', 'Add a cart', 'Add search')
    const edition = { plan, division: divide(plan), checks: ['', 'test cart', ''] }
    expect(accept(listOf('Build the store', 'Add search', 'Add a cart'), edition).checks).toEqual(['', '', 'test cart'])
  })

  test('the steps of the only phase left do not become phases', () => {
    const steps = '\n### Step 1: Tables\n\n### Step 2: Queries\n'
    const plan = PLAN.replace('Document the Store.\n', `$&${steps}`)
    expect(sessionsOf(accept(planOf('Store') + steps, { plan, division: divide(plan) }))).toEqual(['Store'])
  })

  test('joined phases stay joined, and those left out stay out', () => {
    const edition = { plan: PLAN, division: divide(PLAN, [[0], [1, 3]]), checks: ['', 'test both'] }
    const edited = accept(PLAN.replace('Keep it small.', 'Keep it\n\nsmall.'), edition)
    expect(sessionsOf(edited)).toEqual(['Store', 'Cart+Search | test both'])
    expect(edited.division.skipped).toEqual([{ title: 'Phase 3: Checkout', line: 17 }])
    const split = accept(planOf('Store', 'Cart', 'Login', 'Checkout', 'Search'), edition)
    expect(sessionsOf(split)).toEqual(['Store', 'Cart', 'Login', 'Search | test both'])
  })

  test('a phase that was started by hand stays one, and a new heading like it is offered', () => {
    const plan = `${PLAN}\n## Release\n\nTag it.\n`
    const edition = { plan, division: divide(plan, undefined, [25]) }
    const text = `${plan.replace('Keep it small.', 'Keep\nit small.')}\n## Announce\n\nWrite a post.\n`
    expect(rework(edition, 1, text).rows.slice(-2)).toMatchObject([
      { title: 'Release', included: true },
      { title: 'Announce', included: false, isNew: true },
    ])
    expect(accept(text, edition).division.skipped).toEqual([])
  })

  test("a check follows the plan's command only if the user left it at that", () => {
    const checked = command => PLAN.replace('Document the Cart.\n', `$&\nVerify: \`${command}\`\n`)
    const edition = { plan: checked('npm test'), division: divide(checked('npm test')) }
    const after = check => accept(checked('npm run e2e'), { ...edition, checks: ['', check, '', ''] }).checks?.[1]
    expect(['npm test', 'make mine', ''].map(after)).toEqual(['npm run e2e', 'make mine', undefined])
  })

  test('only the commands that are sent become checks', () => {
    const draft = rework(EDITION, 3, `${PLAN}\nVerify: \`npm run unseen\`\n`)
    expect(draft.rows[3].check).toBe('npm run unseen')
    expect(editionOf(draft, [{ ...draft.rows[3], check: '' }]).checks).toEqual(CHECKS)
  })
})

describe('started phases', () => {
  test.each([
    ['changed', PLAN.replace('Write the Cart', 'Skip the Cart')],
    ['renamed', PLAN.replace('2: Cart', '2: Basket')],
    ['dropped', PLAN.replace(`${section('Cart', 2)}\n`, '')],
  ])('cannot be %s, and can be put back without losing the rest', (_name, text) => {
    const typed = text.replace('Write the Search', 'MINE')
    expect(() => accept(typed, EDITION, 2)).toThrow('started-phase-changed: Phase 2: Cart')
    expect(restored(rework(EDITION, 2, typed))).toBe(PLAN.replace('Write the Search', 'MINE'))
  })

  test('a list that was made before one of them started is refused', () => {
    expect(() => editionOf(rework(EDITION, 2, PLAN), rework(EDITION, 1, PLAN).rows.slice(1))).toThrow('phase-started')
  })

  test('one that is waiting again can be rewritten, and keeps its place', () => {
    expect(accept(PLAN.replace('Write the Cart', 'Rethink it'), EDITION, 1, 2).plan).toContain('Rethink it')
    expect(() => accept(planOf('Store', 'Checkout', 'Cart'), EDITION, 1, 2)).toThrow('tried-phase-moved: Phase 2: Cart')
  })
})

test.each([
  ['- [ ] Write it', '- [x] Write it'],
  ['  1. [ ] 写代码', '  1. [X] 写代码 ✅'],
  ['## Phase 2: Cart', '## Phase 2: Cart ✅'],
  ['## Phase 2: Cart', '## ✅ Phase 2: Cart'],
  ['## Phase 2: Cart', '## Phase 2: Cart ✅ COMPLETE (2026-03-01)'],
  ['## Phase 2: Cart', '## Phase 2: Cart (in progress)'],
  ['## 阶段二：购物车', '## 阶段二：购物车（已完成）'],
  ['**Status:** Not started', '**Status:** ✅ Done, see commit 1a2b3c'],
  ['Text', 'Text\n\n状态：进行中\n'],
  ['    status: pending', '    status: completed'],
  ['| 2 | Cart | ⬜ |', '| 2 | Cart | Done |'],
  ['<task type="auto">', '<task type="auto" status="done">'],
])('%j and %j differ only in ticks', (before, after) => expect(gistOf(after)).toBe(gistOf(before)))

test.each([
  ['- [ ] Write it', '- [x] Do not write it'],
  ['Status: 404 for a missing cart', 'Status: 410 for a missing cart'],
  ['Use `cells[x]`', 'Use `cells[ ]`'],
  ['- [ ] Write it', '  - [ ] Write it'],
  ['Mark the order done', 'Mark the order'],
])('%j and %j differ in more', (before, after) => expect(gistOf(after)).not.toBe(gistOf(before)))

describe('a run between its first two phases', () => {
  const seen = { progress: { ...NO_PROGRESS, state: 'done' }, running: false, endedWell: true, told: [] }
  const { plan, ...setup } = { ...EDITION, planFile: 'plan.md', location: { project: '/shop' } }
  const RUN = {
    ref: { sessionId: 'planner', planSeq: 1, number: 0 },
    plan,
    setup,
    attempts: [{ position: 0, number: 0, sessionId: 'first', note: '', summaries: [], seen }],
    route: 'fresh',
    automatic: 'on',
    finished: false,
    assessments: [],
  }
  const CHANGED = { plan: PLAN.replace('Write the Search', 'Buy the Search') }
  const edit = (run, text, answered?) =>
    apply(run, { type: 'edited', edition: accept(text, editionAt(run)), source: 'tab', at: 1, started: 1, answered })
  const needsUser = run => listRuns([run], () => ({ atWork: false, archived: false }))[0].needsUser

  test.each([
    ['ticks', PLAN.replaceAll(/\[ \]( Write| Document the Store)/g, '[x]$1').replace('1: Store', '$& ✅'), false],
    ['a remaining phase that is ticked off', PLAN.replace('2: Cart', '2: Cart ✅'), true],
    ['a rule above the phases', PLAN.replace('Keep it small.', '$& Never touch the production database.'), true],
    ['a rule below them', `${PLAN}\n# 约束\n\n不要动生产数据库。\n`, true],
    ['an open box in the phase that ran', PLAN.replace('Document the Store.', '$&\n- [ ] Index it.'), true],
    ['a ticked box there', PLAN.replace('Document the Store.', '$&\n- [x] Index it.'), false],
    ['a note in the phase that ran', PLAN.replace('Document the Store.', '$&\n\nIt took two tries.'), false],
    ['the removal of that phase', PLAN.replace(section('Store', 1), ''), false],
    ['a log at the end', `${PLAN}\n## Progress log\n\nThe store is in.\n`, false],
    ['a changed phase', CHANGED.plan, true],
    ['a new phase', planOf('Store', 'Cart', 'Checkout', 'Search', 'Login'), true],
    ['a dropped phase', planOf('Store', 'Cart', 'Checkout'), true],
    ['another order', planOf('Store', 'Checkout', 'Cart', 'Search'), true],
  ])('whether it is asked about %s in its file', (_name, text, expected) =>
    expect(isNews(RUN, { plan: text })).toBe(expected),
  )

  test('waits for the answer, and needs the user until then', () => {
    const held = apply(RUN, { type: 'file-read', changed: CHANGED })
    expect([nextStep(held), statusOf(held)]).toEqual([undefined, { state: 'waiting', reason: 'file', position: 1 }])
    expect([offersOf(held).next, needsUser(held)]).toEqual([null, true])
    expect(nextStep(apply(held, { type: 'file-declined', answered: CHANGED })).kind).toBe('start')
  })

  test('is not asked about a file that it knows, however that is ticked since', () => {
    const ticked = ({ plan: text }) => ({ plan: text.replaceAll('[ ] Document', '[x] Document') })
    const edited = edit(RUN, planOf('Store', 'Checkout'))
    expect(isNews(edited, ticked({ plan: PLAN }))).toBe(false)
    expect(isNews(edited, CHANGED)).toBe(true)
    expect(isNews(edit(RUN, planOf('Store', 'Checkout'), CHANGED), ticked(CHANGED))).toBe(false)
    expect(isNews(apply(RUN, { type: 'file-declined', answered: CHANGED }), ticked(CHANGED))).toBe(false)
  })

  test('follows the file only in what has not started, and shows a command before it becomes a check', () => {
    const file = `${PLAN.replace('Write the Store', 'Wrote the Store')}\nVerify: \`npm run lint\`\n`
    expect(following(RUN, file)).toMatchObject({
      plan: file.replace('Wrote', 'Write'),
      checks: CHECKS.with(3, 'npm run lint'),
    })
    const { difference, digest } = fileChangeIn({ ...RUN, changedFile: { plan: file } })
    expect(difference.remaining.at(-1)).toMatchObject({ check: 'npm run lint', was: { check: '' } })
    expect(fileChangeIn({ ...RUN, changedFile: { plan: file.replace('run lint', 'run e2e') } }).digest).not.toBe(digest)
  })

  test('starts nothing by itself while any editor is open, and does not call for the user', () => {
    const editing = (run, editor, open) => apply(run, { type: 'editing', editor, open })
    const held = editing(editing(editing(RUN, 'a', true), 'b', true), 'a', false)
    expect([nextStep(held), statusOf(held).reason, needsUser(held)]).toEqual([undefined, 'editing', false])
    expect(offersOf(held).next).not.toBeNull()
    expect(nextStep(editing(held, 'b', false)).kind).toBe('start')
  })

  test('keeps each version, and is finished once nothing remains', () => {
    const edited = edit(edit(RUN, CHANGED.plan), planOf('Store'))
    expect([0, 1, 2].map(version => editionAt(edited, version).plan)).toEqual([PLAN, CHANGED.plan, planOf('Store')])
    expect([nextStep(edited), apply(edited, { type: 'file-settled' }).finished]).toEqual([{ kind: 'finish' }, true])
  })
})

test('a backlog is no part of the count, whatever its numbers', () => {
  const plan = `${planOf('Store', 'Cart', 'Search')}\n## Backlog\n\n### Phase 999.1: Login (BACKLOG)\n\nSome day.\n`
  const division = divide(plan, [[0], [1], [2]])
  expect(division.skipped).toMatchObject([{ why: 'deferred' }])
  expect(numberingOf(division)).toEqual({ numbers: ['1', '2', '3'], total: '3' })
})
