// A phase is done only when its check has passed, and an automatic run gets over passing trouble.
import { randomInt } from 'node:crypto'
import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { SHORTEST_DELAY } from '../dsh/choices.ts'
import {
  atRest,
  eachPhase,
  finishPhase,
  phasedPlan,
  phaseIn,
  phaseSays,
  phaseScript,
  runsOf,
  runWith,
  startPhased,
} from '../dsh/phases.ts'
import { bash, news } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { planned, useDsh, userTexts } from './host.ts'

const temporary = mkdtempSync(join(tmpdir(), 'great-plan-'))
afterAll(() => rmSync(temporary, { recursive: true, force: true }))
/** The files in which DSH keeps a long output. */
const spills = () => globSync('dsh-subprocess-*/*.log', { cwd: temporary })

const dsh = useDsh({ env: { TMPDIR: temporary } })
beforeEach(() => void dsh.model.on({}, phaseScript))

const OVER = { text: 'Over.' }
const NEEDS_MENDING = 'echo ran >> checks.log; test -f mended || { echo "没有 {{mended}}" >&2; exit 3; }'
const DONE_THRICE = [finishPhase(), finishPhase(), finishPhase()]

/** DSH tries again by itself after a short delay, and gives up at once on a long one. */
const limited = seconds => ({ error: { status: 429, message: 'SLOW-DOWN', retryAfter: seconds } })
const checked = (check, rest = {}) => startPhased(dsh, { automatic: true, checks: [check, ''], ...rest }, 2)
const runWhere = (planner, what, holds) => until(what, () => runsOf(planner).then(([run]) => run && holds(run) && run))
const fileOf = ({ workspace }, name) => join(workspace.path, name)
const timesChecked = session => readFileSync(fileOf(session, 'checks.log'), 'utf8').split('\n').length - 1
const heard = request =>
  news(request)
    .map(({ text }) => text)
    .join('\n')
const started = () => [...new Set(dsh.model.received().flatMap(request => phaseIn(request) ?? []))]
const outcomeIs = outcome => run => run.phases[0].lastCheck?.outcome === outcome

function commandIn(file) {
  try {
    return readFileSync(file, 'utf8').replaceAll('\0', ' ').trim()
  } catch (error) {
    // It ended after it was listed.
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return undefined
    throw error
  }
}

/** A command that never ends. Its number finds it, also inside a sandbox that has process ids of its own. */
function endless() {
  const command = `sleep ${randomInt(1e6, 1e7)}`
  const isAlive = () => globSync('/proc/[0-9]*/cmdline').some(file => commandIn(file) === command)
  return { command, begun: () => until('the command', isAlive), gone: () => until('its end', () => !isAlive()) }
}

describe('a check', () => {
  test('that fails goes back to the executor, and the next phase starts once it passes', async () => {
    phaseSays(dsh, 1, finishPhase('done', 'TOO-EARLY'), bash('touch mended'), finishPhase('done', 'MENDED'), OVER)
    const { planner, first } = await checked(NEEDS_MENDING)
    const { phases } = await runWith(planner, { state: 'done' })
    expect(heard(first.requests()[1])).toMatch(/exit code 3[^]*没有 \{\{mended\}\}[^]*Tries left: 2/)
    expect(phases).toMatchObject([
      { lastCheck: { outcome: 'passed', command: NEEDS_MENDING }, report: { notes: 'MENDED' } },
      { check: null, lastCheck: null },
    ])
    // The third run is on the final files, which phase 2 has changed.
    expect(timesChecked(planner)).toBe(3)
    expect(planner.sibling(phases[1].sessionId).requests()[0].text).not.toContain('TOO-EARLY')
  })

  test('counts every line and every command of a pipe, and is shown as it was typed', async () => {
    const typed = 'seq 200000 | grep -q 1\ntest -f first\ncat second | tail\ntrue'
    phaseSays(dsh, 1, finishPhase(), bash('touch first'), finishPhase(), bash('touch second'), finishPhase(), OVER)
    const { planner, first } = await checked(typed)
    const { phases } = await runWith(planner, { state: 'done' })
    expect(phases[0]).toMatchObject({ check: typed, refusals: 2, lastCheck: { outcome: 'passed', command: typed } })
    expect(heard(first.requests()[1])).toContain(`\n${typed}\n`)
    expect(heard(first.requests()[3])).toMatch(/exit code 1[^]*cat: second/)
  })

  test('runs in the executor’s sandbox', async () => {
    phaseSays(dsh, 1, ...DONE_THRICE, OVER)
    const { planner } = await checked('touch written', { options: { permission: 'read-only' } })
    const { phases } = await runWith(planner, { state: 'needs-you' })
    expect([phases[0].lastCheck.outcome, existsSync(fileOf(planner, 'written'))]).toEqual(['denied', false])
  })

  test('finds the project’s programs, and its whole log can be read in a sandbox that allows no writing', async () => {
    const { session, review } = await planned(dsh, { plan: phasedPlan(2), steps: [] })
    const programs = fileOf(session, '.venv/bin')
    mkdirSync(programs, { recursive: true })
    const runner = 'echo "not ok 1 - CI is $CI"; seq -f "ok %g" 2 30000; exit 1'
    // The project's own `bash` or `bwrap` must never be taken for the shell or the sandbox.
    for (const [name, script] of Object.entries({ runner, bash: 'exit 0', bwrap: 'exit 0' }))
      writeFileSync(join(programs, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
    phaseSays(dsh, 1, finishPhase(), finishPhase('blocked'), OVER)
    dsh.model.on({}, request => {
      const path = /in the file (".*?")/.exec(heard(request))?.[1]
      return path && bash(`grep -c ok ${path}`)
    })
    const request = { review, route: 'fresh', phases: eachPhase(2), options: { permission: 'read-only' } }
    const { sessionId } = await dsh.api.get('execute', { ...request, checks: ['true\n---\nrunner', ''] })
    const { ref, phases } = await runWith(session, { state: 'blocked' })
    const [, told, read] = session.sibling(sessionId).requests().map(heard)
    expect(told).toMatch(/command 2 of 2[^]*\nnot ok 1 - CI is true\n\[…\]\n[^]*ok 30000\n/)
    expect(read).toContain('30000')
    const { text } = await dsh.api.get('run.checkLog', { run: ref, id: phases[0].lastCheck.log.id })
    expect([text.match(/ok \d+/g).length, spills()]).toEqual([30_000, []])
  })

  test('leaves nothing running in the background', async () => {
    const { command, begun, gone } = endless()
    const { planner } = await checked(`${command} >/dev/null 2>&1 &\nuntil test -f go; do sleep 0.05; done`)
    await begun()
    writeFileSync(fileOf(planner, 'go'), '')
    expect((await runWith(planner, { state: 'done' })).phases[0].lastCheck.outcome).toBe('passed')
    await gone()
  })

  test('is ended at its time limit', async () => {
    await dsh.api.get('settings.update', { checkMinutes: 0.005 })
    phaseSays(dsh, 1, finishPhase(), finishPhase('blocked'), OVER)
    const { command, gone } = endless()
    const { planner, first } = await checked(command)
    expect((await runWith(planner, { state: 'blocked' })).phases[0].lastCheck.outcome).toBe('timeout')
    expect(heard(first.requests()[1])).toContain('time limit')
    await gone()
  })

  test.each([
    ['the turn', ({ first }) => first.call('cancel')],
    ['the run', (_, ref) => dsh.api.get('run.end', { run: ref })],
    ['Stop check', (_, ref) => dsh.api.get('run.stopCheck', { run: ref, position: 0 })],
  ])('stops with %s, and has then not passed', async (_, stop) => {
    const { command, begun, gone } = endless()
    const run = await checked(command)
    await begun()
    await stop(run, (await runWhere(run.planner, 'the check', outcomeIs('running'))).ref)
    await gone()
    await run.first.idle()
    await atRest(run.planner)
    const [{ phases }] = await runsOf(run.planner)
    expect(phases[0]).toMatchObject({ state: 'needs-you', report: null, lastCheck: { outcome: 'stopped' } })
    expect(started()).toEqual([1])
  })

  test('ends with DSH', async () => {
    const { command, begun, gone } = endless()
    const { planner } = await checked(command)
    await begun()
    await dsh.restart()
    await gone()
    expect((await runsOf(planner))[0].phases[0]).toMatchObject({ report: null, lastCheck: { outcome: 'stopped' } })
  })

  test('that a kill of DSH left running is ended before another runs, and its output is removed', async () => {
    const { command, begun, gone } = endless()
    const { planner } = await checked(`seq 100000; flock held ${command}`)
    await begun()
    const noted = () => globSync(join(dsh.home, 'great-plan/running/*')).some(file => readFileSync(file).length > 0)
    await until('its spill file to be noted', noted)
    expect(spills()).toHaveLength(1)
    await dsh.restart('SIGKILL')
    const [{ ref }] = await runsOf(planner)
    await dsh.api.get('run.check', { run: ref, position: 0, command: 'flock --nonblock held true' })
    await runWhere(planner, 'the lock to have been free', outcomeIs('passed'))
    await gone()
    await until('its spill file to go', () => spills().length === 0)
  })

  test('can be run on a plan that was approved in place, and the model hears nothing of it', async () => {
    const { session } = await planned(dsh, { plan: '# Mark it\n\nWrite the marker.\n\nCheck: `npm test`\n' })
    await session.approve()
    const { ref } = await runWith(session, { state: 'done' })
    await session.idle()
    const requests = session.requests().length
    expect(await dsh.api.get('run.checkOffer', { run: ref, position: 0 })).toEqual({ command: 'npm test' })
    await dsh.api.get('run.check', { run: ref, position: 0, command: 'cat marker.txt' })
    const run = await runWhere(session, 'the check', outcomeIs('passed'))
    expect([run.state, run.phases[0].lastCheck.output, session.requests().length]).toEqual([
      'done',
      'PLAN-8472',
      requests,
    ])
  })
})

describe('an automatic run', () => {
  test('says when it will try a rate limit again, and does so at once if asked', async () => {
    phaseSays(dsh, 1, limited(900))
    const before = Date.now()
    const { planner, first } = await startPhased(dsh, { automatic: true }, 2)
    const run = await runWhere(planner, 'the wait', ({ retryAt }) => retryAt)
    expect(run.retryAt - 900_000).toBeGreaterThanOrEqual(before)
    expect(run.retryAt - 900_000).toBeLessThanOrEqual(Date.now())
    await dsh.api.get('run.continue', { run: run.ref, position: 0 })
    expect((await runWith(planner, { state: 'done' })).phases[0]).toMatchObject({ sessionId: first.id, earlier: [] })
  })

  test('goes on in the same session after the provider’s delay', async () => {
    const stop = dsh.model.on({ planMode: false }, request =>
      /trying again/.test(request.text) ? stop() : limited(SHORTEST_DELAY),
    )
    const { planner, first } = await startPhased(dsh, { automatic: true }, 2)
    expect((await runWith(planner, { state: 'done' })).phases[0]).toMatchObject({ sessionId: first.id, earlier: [] })
    expect([first.events('turn/end').map(({ data }) => data.reason.kind), userTexts(first).length]).toEqual([
      ['error', 'completed'],
      1,
    ])
  })

  test.each([401, 402])('never tries again after HTTP %i', async status => {
    phaseSays(dsh, 1, { error: { status, message: 'NO' } })
    const { planner } = await startPhased(dsh, { automatic: true }, 2)
    expect(await runWith(planner, { state: 'failed' })).toMatchObject({ needsUser: true, can: { continue: 0 } })
  })

  test('reminds a silent executor once', async () => {
    phaseSays(dsh, 1, OVER, OVER)
    const { planner, first } = await startPhased(dsh, { automatic: true }, 2)
    const run = await runWith(planner, { state: 'needs-you' })
    await atRest(planner)
    expect([run.phases[0].reason, first.requests().length, userTexts(first).length]).toEqual(['no-report', 2, 1])
    expect(heard(first.requests()[1])).toContain('without a report')
  })

  test.each(['Which store shall I use?', '用哪个数据库？'])('leaves an executor alone that asks: %s', async text => {
    phaseSays(dsh, 1, { text })
    const { planner, first } = await startPhased(dsh, { automatic: true }, 2)
    await runWith(planner, { state: 'needs-you' })
    await atRest(planner)
    expect(first.requests()).toHaveLength(1)
  })
})
