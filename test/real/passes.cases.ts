// A pass belongs to its files, however DSH orders an executor's calls, and on every route.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { eachPhase, finishPhase, phasedPlan, phaseSays, phaseScript, runsOf, runWith } from '../dsh/phases.ts'
import { bash, call, explorationFor, news, PLAN, streamed, together } from '../dsh/script.ts'
import { commitAll, writeFiles } from '../dsh/tree.ts'
import { until } from '../dsh/until.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const OVER = { text: 'Over.' }
const IS_WHOLE = 'echo ran >> checks.log; test ! -f broken'
const BREAK = call('write', { file_path: 'broken', content: '1' })
const DELEGATE = call('subagent', { description: 'Help', prompt: 'HELP-ME', run_in_background: true })

const has = ({ workspace }, name) => existsSync(join(workspace.path, name))
const timesChecked = ({ workspace }) => readFileSync(join(workspace.path, 'checks.log'), 'utf8').split('\n').length - 1
const heard = request =>
  news(request)
    .map(({ text }) => text)
    .join('\n')

async function submitted(planning, inGit = true) {
  const planner = await dsh.session()
  writeFiles(planner.workspace.path, { '.gitignore': '*.log\n' })
  if (inGit) commitAll(planner.workspace.path)
  return { planner, review: await planner.plan(planning) }
}

async function firstOfTwo(check, inGit?) {
  const { planner, review } = await submitted({ plan: phasedPlan(2), steps: [] }, inGit)
  const request = { review, route: 'fresh', phases: eachPhase(2), automatic: true, checks: [check, ''] }
  return { planner, first: planner.sibling((await dsh.api.get('execute', request)).sessionId) }
}

/** The subagent breaks the work once `moment` has come, and then answers. */
function subagentBreaks(moment: Promise<unknown>, ...afterwards) {
  const replies = [BREAK, ...afterwards, { text: 'Helped.' }]
  dsh.model.on({}, ({ messages }) => {
    const isSubagent = messages.some(({ role, text }) => role === 'user' && text.includes('HELP-ME'))
    return isSubagent ? moment.then(() => replies.shift()) : undefined
  })
}

/** Phase 1 mends the work when it is told that its check failed, and at no other time. */
function mendsWhenTold() {
  dsh.model.on({}, request =>
    /the check failed on the files as they are now/.test(heard(request))
      ? together(bash('rm broken'), finishPhase())
      : undefined,
  )
}

async function expectMendedBeforePhaseTwo(planner) {
  const { phases } = await runWith(planner, { state: 'done' })
  expect([has(planner, 'broken'), phases[0].refusals, planner.marker()]).toEqual([false, 1, '2\n'])
}

describe.each([
  ['in git', true],
  ['outside git', false],
])('%s', (_, inGit) => {
  test('a write beside the report, in one message, is checked', async () => {
    phaseSays(dsh, 1, streamed(together(finishPhase(), BREAK)), OVER, OVER)
    mendsWhenTold()
    await expectMendedBeforePhaseTwo((await firstOfTwo(IS_WHOLE, inGit)).planner)
  })

  test('what a subagent writes while the check runs is checked', async () => {
    const checking = Promise.withResolvers()
    phaseSays(dsh, 1, together(DELEGATE, finishPhase()), OVER, OVER, OVER)
    subagentBreaks(checking.promise, bash('touch go.log'))
    mendsWhenTold()
    const { planner } = await firstOfTwo(
      `${IS_WHOLE}\ntouch seen.log\nuntil test -f go.log; do sleep 0.05; done`,
      inGit,
    )
    await until('the check to have looked', () => has(planner, 'seen.log'))
    checking.resolve()
    await expectMendedBeforePhaseTwo(planner)
  })
})

test('the next phase waits for a subagent that outlasts the report, and its work is checked', async () => {
  const reported = Promise.withResolvers()
  phaseSays(dsh, 1, together(DELEGATE, finishPhase()), OVER, OVER, OVER)
  subagentBreaks(reported.promise)
  mendsWhenTold()
  const { planner, first } = await firstOfTwo(IS_WHOLE)
  await until('the reporting turn to end', () => first.events('turn/end').length > 0)
  expect((await runsOf(planner))[0].phases).toMatchObject([{ lastCheck: { outcome: 'passed' } }, { sessionId: null }])
  reported.resolve()
  await expectMendedBeforePhaseTwo(planner)
})

describe('five reports in one message take their turns', () => {
  function reportingFiveTimes(check) {
    phaseSays(dsh, 1, together(...Array.from({ length: 5 }, () => finishPhase())), new Promise(() => {}))
    return firstOfTwo(`echo ran >> checks.log; ${check}`)
  }

  test('a check that passes runs once', async () => {
    const { planner, first } = await reportingFiveTimes('true')
    expect(heard(await until('the answers', () => first.requests()[1]))).toMatch(/^(Recorded\..*\n){5}/)
    expect(timesChecked(planner)).toBe(1)
    await first.call('cancel')
  })

  test('a check that fails runs three times, and then the executor is stopped', async () => {
    const { planner, first } = await reportingFiveTimes('false')
    const { reason } = await runWith(planner, { state: 'needs-you' })
    expect([reason, timesChecked(planner), first.requests().length]).toEqual(['check-failed', 3, 1])
    expect(JSON.stringify(first.events('tool/result'))).toMatch(/Tries left: 2.*Tries left: 1.*has failed 3 times/)
  })
})

describe.each([{ route: 'in-place' }, { route: 'compact', mode: 'summary' }])('on the route $route', route => {
  test('the check gates the end of the run, with three tries and then three more', async () => {
    const { planner, review } = await submitted({ steps: explorationFor(route) })
    dsh.model.queue({ sessionId: planner.id }, BREAK, OVER, OVER, OVER)
    await dsh.api.get('execute', { review, ...route, checks: [IS_WHOLE] })
    const { ref, ...stopped } = await runWith(planner, { state: 'needs-you' })
    expect([stopped.reason, stopped.phases[0].refusals, timesChecked(planner)]).toEqual(['check-failed', 3, 3])
    const tries = planner.requests().flatMap(request => /Tries left: (\d)/.exec(heard(request))?.[1] ?? [])
    expect(tries).toEqual(['2', '1'])
    expect((await planner.executed()).text).toMatch(/when you end your turn[^]*Do not weaken existing tests/)

    dsh.model.queue({ sessionId: planner.id }, OVER, bash('rm broken'), OVER)
    await dsh.api.get('run.continue', { run: ref, position: 0 })
    expect(await runWith(planner, { state: 'done' })).toMatchObject({
      verdict: { isGreen: true },
      phases: [{ refusals: 4 }],
    })
  })
})

test.each([
  ['a request that names no checks', (_, review) => dsh.api.get('execute', { review, route: 'in-place' })],
  ['DSH’s own Approve', planner => planner.approve()],
])('%s gets none, although the plan has one', async (_, start) => {
  const { planner, review } = await submitted({ plan: `${PLAN}\nCheck: \`node --test > checks.log\`\n`, steps: [] })
  await start(planner, review)
  expect(await runWith(planner, { state: 'done' })).toMatchObject({
    verdict: { isGreen: false, unchecked: 1 },
    phases: [{ check: null, lastCheck: null }],
  })
  expect(has(planner, 'checks.log')).toBe(false)
})
