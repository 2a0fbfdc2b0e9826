// The calls that the reference gives to scripts, made as it gives them.
import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { finishPhase, phasedPlan, phaseSays, phaseScript } from '../dsh/phases.ts'
import { bash } from '../dsh/script.ts'
import { commitAll, git, logOf, setIdentity, writeFiles } from '../dsh/tree.ts'
import { until } from '../dsh/until.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()

function post(launchUrl, name, payload, cookie = '') {
  const method = `great-plan/${name}`
  return fetch(new URL(`/api/${method}`, launchUrl), {
    method: 'POST',
    headers: { 'content-type': 'application/json', cookie },
    body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
  })
}

async function connect(launchUrl) {
  const login = await fetch(launchUrl, { redirect: 'manual' })
  const cookie = login.headers
    .getSetCookie()
    .map(line => line.split(';')[0])
    .join('; ')
  return async (name, payload = {}) => {
    const { result } = await (await post(launchUrl, name, payload, cookie)).json()
    if (!result.ok) throw new Error(result.error.message)
    if (!result.value.ok) throw new Error(result.value.failure.code)
    return result.value.value
  }
}

test('a script starts a plan from a file, lists and reads its run, continues it, and ends it', async () => {
  const planner = await dsh.session()
  const sessionId = planner.id
  writeFiles(planner.workspace.path, { 'PLAN.md': phasedPlan() })
  dsh.model.on({}, phaseScript)
  phaseSays(dsh, 2, { text: 'Which store?' })
  const call = await connect(dsh.url)
  const runThatIs = state =>
    until(state, async () => (await call('runs', { sessionId })).runs.find(run => run.state === state))

  const review = await call('plan.open', { sessionId, path: 'PLAN.md' })
  expect((await call('status', { sessionId })).plan).toMatchObject({ review, standing: { state: 'reopenable' } })
  const request = {
    review,
    route: 'fresh',
    phases: [[0], [1], [2]],
    checks: ['test -f marker.txt', '', ''],
    note: 'Be brief.',
    automatic: false,
  }
  const started = await call('execute', request)
  expect(started).toEqual({ route: 'fresh', sessionId: expect.any(String), warnings: [] })
  expect(await call('execute', request)).toEqual(started)

  const { ref, can, phases } = await runThatIs('waiting')
  expect(phases[0]).toMatchObject({
    title: 'Parser',
    state: 'done',
    reason: null,
    sessionId: started.sessionId,
    report: { status: 'done', notes: 'Notes of phase 1.' },
    lastCheck: { outcome: 'passed' },
  })
  expect((await call('plans')).runs.filter(run => run.sessionId === sessionId)).toMatchObject([
    {
      ref,
      title: 'Build it in phases',
      project: planner.workspace.path,
      state: 'waiting',
      needsUser: true,
      done: 1,
      count: 3,
    },
  ])

  const second = await call('run.start', { slot: can.next })
  expect(await call('run.start', { slot: can.next })).toMatchObject({ sessionId: second.sessionId })
  const stuck = await runThatIs('needs-you')
  expect(await call('run.continue', { run: ref, position: stuck.can.continue })).toBeNull()
  expect((await runThatIs('waiting')).position).toBe(2)

  expect(await call('run.end', { run: ref })).toBeNull()
  await runThatIs('ended')
  await expect(call('run.continue', { run: ref, position: 1 })).rejects.toThrow('run-changed')
  await expect(call('run.end', {})).rejects.toThrow('bad-request')
  expect((await post(dsh.url, 'plans', {})).status).toBe(401)
})

test('a script takes a run past its limit, a restart and a deleted test, and commits it', async () => {
  const { id: sessionId, workspace } = await dsh.session()
  writeFiles(workspace.path, { 'PLAN.md': phasedPlan(2), 'sum.test.js': 'assert(1 + 1 === 2)\n' })
  commitAll(workspace.path)
  setIdentity(workspace.path)
  dsh.model.on({}, phaseScript)
  phaseSays(dsh, 2, bash('echo 2 >> marker.txt; rm sum.test.js'), finishPhase(), { text: 'Over.' })
  phaseSays(dsh, 1, { ...bash('echo 1 >> marker.txt'), tokens: { input: 2_000_000 } })
  let call = await connect(dsh.url)
  const runThat = (what, matches) => until(what, async () => (await call('runs', { sessionId })).runs.find(matches))

  await call('execute', {
    review: await call('plan.open', { sessionId, path: 'PLAN.md' }),
    route: 'fresh',
    phases: [[0], [1]],
    checks: ['test -f marker.txt', 'test -f marker.txt'],
    automatic: true,
    tokenLimit: 1_000_000,
  })
  const { ref: run, ...halted } = await runThat('has passed its limit', ({ reason }) => reason === 'token-limit')
  expect(halted).toMatchObject({ state: 'needs-you', canResume: false, can: { tests: null } })

  const working = dsh.model.hold({})
  expect(await call('run.limit', { run, tokens: null })).toBeNull()
  await working.reached
  await dsh.restart()
  working.release()
  call = await connect(dsh.url)
  await runThat('can be resumed', ({ canResume }) => canResume)
  expect(await call('run.resume', { run })).toBeNull()

  const { can } = await runThat('has changed a test', ({ reason }) => reason === 'tests-changed')
  expect(can.tests).toBe(1)
  expect(await call('run.restoreTests', { run, position: can.tests })).toBeNull()
  const done = await runThat('is done', ({ state }) => state === 'done')
  expect(done).toMatchObject({ verdict: { isGreen: true }, can: { tests: null } })
  await expect(call('run.acceptTests', { run, position: can.tests })).rejects.toThrow('run-changed')

  const { digest, ...preview } = await call('run.commitPreview', { run })
  const commit = { message: expect.any(String), files: [{ path: 'marker.txt' }] }
  expect(preview).toMatchObject({ obstacle: null, omitted: [], all: commit, each: [commit, commit] })
  const request = { run, digest, messages: ['Mark it'], branch: 'topic' }
  const commits = await call('run.commit', request)
  expect(commits).toMatchObject([{ id: git(workspace.path, 'rev-parse', 'topic').trim() }])
  expect(await call('run.commit', request)).toEqual(commits)
  expect(logOf(workspace.path)).toEqual(['Mark it: A marker.txt'])
})
