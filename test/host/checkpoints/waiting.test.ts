// What an executor waits for, when a checkpoint never comes.
import { expect, test, vi } from 'vitest'
import { execute } from '../../../host/approval/execute.ts'
import { latestSubject } from '../../../host/session/subject.ts'
import { Disk, SimulatedHost } from '../simulated-host.ts'

vi.mock(import('../../../host/contract/limits.ts'), async original => {
  const limits = await original()
  return { ...limits, LIMITS: { ...limits.LIMITS, checkpointWaitSeconds: 0.01 } }
})

async function started() {
  const host = new SimulatedHost(new Disk(), async () => {})
  const take = vi.spyOn(host.services.checkpoints, 'take').mockReturnValue(new Promise(() => {}))
  const source = host.add('source')
  source.raiseReview('# Plan')
  const request = { review: latestSubject(source).plan.review, route: 'fresh', options: {}, note: '', language: 'en' }
  const { sessionId } = await execute(host.services, request)
  return {
    host,
    take,
    callTool: (stopped = new AbortController().signal) =>
      host.beginAction(host.sessions.get(sessionId), { directory: host.disk.directory }, stopped),
    gap: () => host.services.runs.list()[0].attempts[0].checkpoints.gap,
  }
}

test('the first request does not wait, the first tool call waits up to the limit, and no later one does', async () => {
  const { host, take, callTool, gap } = await started()
  expect(host.disk.executions).toHaveLength(1)
  await callTool()
  expect(gap()).toEqual({ reason: 'too-slow', limit: 0.01 })
  await callTool()
  expect(take).toHaveBeenCalledOnce()
})

test('Stop ends the wait, and costs no checkpoints', async () => {
  const { callTool, gap } = await started()
  const stop = new AbortController()
  const waiting = callTool(stop.signal)
  stop.abort()
  await waiting
  expect(gap()).toBeUndefined()
})
