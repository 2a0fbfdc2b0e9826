// What bounds a run that is left alone, where that depends on DSH's own loop.
import { beforeEach, expect, test } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { finishPhase, phaseIn, phaseSays, phaseScript, runsOf, runWith, startPhased } from '../dsh/phases.ts'
import { bash, BROKEN, call, streamed } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { useDsh, userTexts } from './host.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const costing = (input, reply) => ({ ...reply, tokens: { input, cached: 0, output: 0 } })
const OVER = { text: 'Over.' }
const isSubagents = ({ messages }) => messages.some(({ role, text }) => role === 'user' && text.includes('HELP-ME'))
const runFor = (planner, reason) => runWith(planner, { state: 'needs-you', reason })

test('past the limit no request leaves, and a higher one delivers what the user said meanwhile', async () => {
  const steps = [1, 2, 3, 4].map(step => costing(20_000, bash(`echo ${step} >> steps`)))
  phaseSays(dsh, 1, ...steps, finishPhase(), OVER)
  const { planner, first } = await startPhased(dsh, { automatic: true, tokenLimit: 50_000 }, 2)
  const { ref } = await runFor(planner, 'token-limit')
  await first.send('MIND-THE-TESTS')
  await until('that turn to be stopped too', () => first.events('turn/end').length === 2)
  expect(first.requests()).toHaveLength(3)

  await dsh.api.get('run.limit', { run: ref, tokens: 1_000_000 })
  await runWith(planner, { state: 'done' })
  expect(first.requests()[3].text).toMatch(/MIND-THE-TESTS.*raised the run’s token limit/s)
  expect(userTexts(first).filter(text => text === 'MIND-THE-TESTS')).toHaveLength(1)
  expect(first.requests()).toHaveLength(6)
})

test('a subagent stops at the limit too, and goes on with all that it had', async () => {
  const replies = [costing(60_000, bash('echo FOUND-IT')), { text: 'SUBAGENT-RESULT' }]
  const delegate = call('subagent', { description: 'Help', prompt: 'HELP-ME', run_in_background: true })
  phaseSays(dsh, 1, costing(1, delegate), costing(1, { text: 'What will it find?' }), finishPhase(), OVER)
  const waits = Promise.withResolvers()
  dsh.model.on({}, request => (isSubagents(request) ? waits.promise.then(() => replies.shift()) : undefined))
  const { planner, first } = await startPhased(dsh, { automatic: true, tokenLimit: 50_000 }, 2)
  await until('the executor to wait', () => first.events('turn/end').length === 1)
  expect((await runsOf(planner))[0].phases[0].doing).toEqual({ kind: 'subagents' })
  waits.resolve()
  const { ref } = await runFor(planner, 'token-limit')
  expect(dsh.model.requests.filter(request => request.kind === 'turn' && isSubagents(request))).toHaveLength(1)

  await dsh.api.get('run.limit', { run: ref, tokens: null })
  await runWith(planner, { state: 'done' })
  expect(dsh.model.requests.findLast(isSubagents).text).toMatch(/FOUND-IT.*Go on where you left off/s)
  expect(first.requests()[2].text).toContain('SUBAGENT-RESULT')
})

test('an executor is stopped once it has repeated a call past the last reminder, and Continue counts anew', async () => {
  const stopLooping = dsh.model.on({}, request => (phaseIn(request) === 1 ? bash('ls') : undefined))
  const { planner, first } = await startPhased(dsh, { automatic: true }, 2)
  const { ref } = await runFor(planner, 'repeating')
  expect(first.requests()).toHaveLength(LIMITS.repeatedCalls)
  expect(first.requests().at(-1).text).toContain(`consecutive_calls: ${LIMITS.repeatedCalls - 1}`)
  stopLooping()
  await dsh.api.get('run.continue', { run: ref, position: 0 })
  await runWith(planner, { state: 'done' })
})

test('an executor that keeps reporting with no tries left is stopped', async () => {
  dsh.model.on({}, request => (phaseIn(request) ? finishPhase('done', String(request.messages.length)) : undefined))
  const { planner, first } = await startPhased(dsh, { checks: ['false', ''] }, 2)
  await runFor(planner, 'check-failed')
  expect(first.requests()).toHaveLength(LIMITS.checkFailures + 1)
})

test('a malformed reply gets two more tries, and makes the total "at least"', async () => {
  const { invalidJson, unknownStop, refusal } = BROKEN
  phaseSays(dsh, 1, invalidJson, unknownStop, streamed(finishPhase()), OVER)
  phaseSays(dsh, 2, refusal, refusal, refusal)
  const { planner } = await startPhased(dsh, { automatic: true }, 2)
  const { phases, usage } = await runWith(planner, { state: 'failed', position: 1 })
  expect(planner.sibling(phases[1].sessionId).requests()).toHaveLength(1 + LIMITS.malformedRetries)
  expect(usage.attempts.map(({ unreported }) => unreported)).toEqual([2, 3])
})

test('a stream that closes early is an outage', async () => {
  phaseSays(dsh, 1, BROKEN.closedMidway)
  const { planner } = await startPhased(dsh, { automatic: true }, 2)
  const { ref, ...run } = await runWith(planner, { state: 'retrying' })
  expect(run).toMatchObject({ reason: 'outage', needsUser: false, usage: { attempts: [{ unreported: 1 }] } })
  await dsh.api.get('run.end', { run: ref })
})

test('the status has the question, which can be answered from there, and the permission with its reason', async () => {
  const options = [{ label: 'SQLite', description: 'One file' }, { label: 'Postgres' }]
  const question = { id: 'db', question: 'Which database?', options }
  const wider = { sandbox_permissions: 'danger-full-access', justification: 'To install it.' }
  phaseSays(
    dsh,
    1,
    call('ask_user_question', { questions: [question] }),
    call('bash', { command: 'echo install', description: 'Install', ...wider }),
  )
  const { planner, first } = await startPhased(dsh, { automatic: true }, 2)
  const { ref, asked } = await runFor(planner, 'asking')
  expect(asked).toMatchObject({ kind: 'question', questions: [{ ...question, multiSelect: false }] })
  await first.question()
  const answer = selected =>
    dsh.api.ask('run.answer', { run: ref, position: 0, callId: asked.callId, answers: [{ id: 'db', selected }] })
  expect((await answer(['MySQL'])).failure.code).toBe('bad-request')
  expect((await answer(['SQLite'])).ok).toBe(true)

  const permission = await until('the permission', async () => {
    const [run] = await runsOf(planner)
    return run.asked?.kind === 'permission' && run.asked
  })
  expect(permission).toMatchObject({
    tool: 'bash',
    subject: 'echo install',
    reason: expect.stringMatching(/install it/),
  })
  expect(first.requests()[1].messages.at(-1).text).toContain('SQLite')
  expect([(await answer(['SQLite'])).failure.code, dsh.api.questions()]).toEqual(['question-gone', []])
  await dsh.api.get('run.end', { run: ref })
})
