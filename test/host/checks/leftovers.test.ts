// What a killed DSH left running is ended, and nothing else is.
import { spawn, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { endLeftovers, Trace } from '../../../host/dsh/session/leftovers.ts'
import { writeFiles } from '../../dsh/tree.ts'
import { project } from '../checkpoints/project.ts'

const RUNNING = 'great-plan/running'
const tagOf = pid => `${pid}-${randomUUID()}`
const deadPid = () => spawnSync('true').pid

/** Starts a script in a group of its own, as DSH does. Its output closes only once all that it started has ended. */
async function started(env, script = 'echo begun; sleep 600; true') {
  const child = spawn('bash', ['-c', script], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const closed = once(child, 'close').then(([, signal]) => signal)
  const end = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGHUP')
    return closed
  }
  onTestFinished(end)
  await once(child.stdout, 'data')
  return { closed, end }
}

test.each([
  ['that is gone', deadPid, '', 'SIGTERM'],
  ['whose process id is now ours', () => process.pid, '', 'SIGTERM'],
  ['though it will not end when asked', deadPid, 'trap "" TERM; ', 'SIGKILL'],
])('a check of a DSH %s is ended with all that it started, and its files go', async (_, pid, before, signal) => {
  const { home, at, write } = project({ a: '' })
  const tag = tagOf(pid())
  const [spill, other] = ['dsh-subprocess-1-1-ab-stdout.log', 'notes.log']
  write({ [spill]: '', [other]: '' })
  writeFiles(home, { [`${RUNNING}/${tag}`]: `${at(spill)}\n${at(other)}` })
  const { closed } = await started({ GREAT_PLAN_CHECK: tag }, `${before}env -i sleep 600 & echo begun; sleep 600; true`)
  await endLeftovers(home)
  expect(await closed).toBe(signal)
  expect([readdirSync(join(home, RUNNING)), existsSync(at(spill)), existsSync(at(other))]).toEqual([[], false, true])
})

test('our own check, that of a living DSH, and what only resembles a leftover are left alone', async () => {
  const { home } = project({ a: '' })
  const [dead, living] = [tagOf(deadPid()), tagOf(process.ppid)]
  writeFiles(home, { [`${RUNNING}/${dead}`]: '', [`${RUNNING}/${living}`]: '' })
  const own = new Trace(home)
  const environments = [
    own.env,
    { GREAT_PLAN_CHECK: living },
    { GREAT_PLAN_CHECK: `${dead}0` },
    { NOT_GREAT_PLAN_CHECK: dead },
  ]
  const scripts = await Promise.all(environments.map(env => started(env)))
  await endLeftovers(home)
  expect(await Promise.all(scripts.map(({ end }) => end()))).toEqual(environments.map(() => 'SIGHUP'))
  await own.remove()
  expect(readdirSync(join(home, RUNNING))).toEqual([living])
})
