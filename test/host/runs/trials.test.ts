// An executor hears of a failed trial only if that was of its own check, and of the files that the run began with.
import { finish, Scripted, write } from './scripted.ts'
import { execFile } from 'node:child_process'
import { expect, test } from 'vitest'
import { eachPhase, phasedPlan } from '../../dsh/phases.ts'

const MADE = 'test -f made || { echo "no $((6 * 7)) yet"; exit 3; }'
const OTHER = 'test -f other'
const TOLD = /not from the user\. Your check was tried.*exit code 3.*no 42 yet/s

async function planned() {
  const world = await Scripted.booted()
  const review = await world.submit(phasedPlan(3))
  const orders = []
  world.host.load('source').shell = (command, order) =>
    new Promise(ended => {
      orders.push(order)
      execFile('bash', ['-c', command], { cwd: order.directory, signal: order.signal }, (error, ...printed) => {
        const [stdout, stderr] = printed.map(text => ({ text, truncated: false }))
        ended({ exitCode: error?.code ?? 0, aborted: order.signal.aborted, stdout, stderr })
      })
    })
  const attempt = (command, start: object = { review }) => world.get('start.try', { start, command })
  async function reportsIn(request) {
    const { parts } = await world.get('preview', { review, ...request })
    return parts.find(({ kind }) => kind === 'reports')?.text
  }
  return { world, review, orders, attempt, reportsIn }
}

test('each failure goes to the first phase that has its command, as previewed, and also after a restart', async () => {
  const { world, review, attempt, reportsIn } = await planned()
  const trials = [(await attempt(OTHER)).id, (await attempt(MADE)).id, (await attempt('true')).id]
  const request = { review, phases: eachPhase(3), checks: [`true\n---\n${OTHER}`, MADE, MADE], trials }
  const previewed = await Promise.all([0, 1, 2].map(position => reportsIn({ ...request, position })))
  expect(previewed.map(text => text?.match(/test -f \w+|true/g))).toEqual([[OTHER], ['test -f made'], undefined])

  world.says(1, [write({ other: '' }), finish()])
  world.says(2, [write({ made: '' }), finish()])
  await world.inPhases(request)
  expect(world.lastMessage()).toContain(previewed[0])
  expect(world.starts[0].text).not.toContain('was tried')
  await world.restart()
  await world.start((await world.tab()).can.next)
  expect(world.lastMessage()).toMatch(TOLD)
  await world.start((await world.tab()).can.next)
  expect(world.lastMessage()).not.toContain('was tried')
})

test('it is not told of other commands, of changed files, or of a trial that the request does not name', async () => {
  const { world, attempt, reportsIn } = await planned()
  const trials = [(await attempt(MADE)).id]
  await attempt('date +%N > written-by-a-check')
  expect(await reportsIn({ checks: [MADE], trials })).toMatch(TOLD)
  expect(await reportsIn({ checks: [MADE] })).not.toContain('was tried')
  expect(await reportsIn({ checks: [OTHER], trials })).not.toContain('was tried')
  world.project.write({ edited: 'by the user' })
  expect(await reportsIn({ checks: [MADE], trials })).not.toContain('was tried')
})

test("a later phase's trial reaches that phase, and a new run inherits none", async () => {
  const { world, review, attempt } = await planned()
  const checks = [OTHER, MADE, '']
  world.says(1, [write({ other: '' }), finish()])
  world.says(2, [write({ made: '' }), finish()])
  const run = await world.inPhases({ review, checks, trials: [(await attempt(OTHER)).id] })
  await world.start(run.can.next, { trials: [(await attempt(MADE, { run: run.ref })).id] })
  expect(world.lastMessage()).toMatch(TOLD)
  await world.start((await world.tab()).can.next)
  const { parts } = await world.get('run.preview', { slot: (await world.tab()).can.runAgain, checks })
  expect(parts.map(({ kind }) => kind)).not.toContain('reports')
})

test('a start stops a trial that is under way', async () => {
  const { world, review, orders, attempt } = await planned()
  const trial = attempt('exec tail -f /dev/null')
  await expect.poll(() => orders.length, { timeout: 60_000 }).toBe(1)
  await world.inPhases({ review })
  expect((await trial).result.outcome).toBe('stopped')
})

test.each([
  [{ command: ' \r\n' }, 'check-empty'],
  [{ command: 'x'.repeat(4001) }, 'check-too-long'],
  [{ command: 'true', permission: 'none-such' }, 'permission-unavailable'],
])('a trial that cannot be made is refused, and runs nothing (%#)', async ({ command, permission }, code) => {
  const { world, review, orders } = await planned()
  expect(await world.ask('start.try', { start: { review, permission }, command })).toMatchObject({ failure: { code } })
  expect(orders).toEqual([])
})
