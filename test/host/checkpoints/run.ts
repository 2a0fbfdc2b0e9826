import { execSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { changesHandlers } from '../../../host/api/changes.ts'
import { commitHandlers } from '../../../host/api/commits.ts'
import { runHandlers } from '../../../host/api/runs.ts'
import { undoHandlers } from '../../../host/api/undo.ts'
import { execute } from '../../../host/approval/execute.ts'
import { isBefore } from '../../../host/checkpoints/stamps.ts'
import { latestSubject } from '../../../host/session/subject.ts'
import { recover } from '../../../host/runs/recovery.ts'
import { until } from '../../dsh/until.ts'
import { Disk, SimulatedHost } from '../simulated-host.ts'

/**
 * Runs a plan to its end on the simulated host, in a `project`. Each phase is a list of tool calls, and each of those
 * a shell command or a function of the session.
 */
export async function ran({ home, directory, at }, phases, { startIn = directory } = {}) {
  const disk = new Disk(home, directory)
  const due = [...phases]
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  let host
  async function boot() {
    host = new SimulatedHost(disk, async () => {})
    const add = host.add.bind(host)
    host.add = (...args) => {
      const session = Object.assign(add(...args), { directory: startIn })
      session.location = () => ({ directory: session.directory, project: directory, workspaceId: null })
      return session
    }
    const tool = host.tools.get('finish_phase')
    const { run } = tool
    tool.run = async (report, session, signal) => {
      for (const call of due.shift()) {
        const work = () => (typeof call === 'string' ? execSync(call, { cwd: session.directory, env }) : call(session))
        await host.act(session, work)
      }
      return run(report, session, signal)
    }
    await recover(host.services)
  }
  const ask = (endpoint, body = {}) =>
    [runHandlers, undoHandlers, changesHandlers, commitHandlers]
      .map(handlers => handlers(host.services))
      .find(handlers => endpoint in handlers)
      [endpoint]({ run: ref, ...body })
  const shown = async () => (await ask('runs', { sessionId: 'source' })).runs[0]
  async function finished() {
    await expect.poll(shown, { interval: 10, timeout: 20_000 }).toMatchObject({ state: 'done' })
    await host.atRest()
  }

  const preparedAt = Date.now()
  await until('the files to count as older', () => isBefore(preparedAt, Date.now()))
  await boot()
  // A plan in phases has at least two.
  if (due.length === 1) due.push(['true'])
  host.add('source').raiseReview(`# Plan\n${due.map((_, at) => `\n## Phase ${at + 1}: Work\n\nDo it.\n`).join('')}`)
  const { review, seq } = latestSubject(host.load('source')).plan
  const ref = { sessionId: 'source', planSeq: seq, number: 0 }
  const request = { review, route: 'fresh', options: {}, note: '', language: 'en', automatic: true }
  await execute(host.services, { ...request, phases: due.map((_, position) => [position]) })
  await finished()

  const preview = (position = 0) => ask('run.undoPreview', { position })
  return {
    disk,
    ask,
    shown,
    preview,
    read: path => (existsSync(at(path)) ? readFileSync(at(path), 'utf8') : undefined),
    undo: async (position = 0, overwrite = []) =>
      ask('run.undo', { position, digest: (await preview(position)).digest, overwrite }),
    reinstate: async () => ask('run.reinstate', { digest: (await ask('run.reinstatePreview')).digest, overwrite: [] }),
    async redo(position, ...again) {
      due.push(...again)
      const undo = { digest: (await preview(position)).digest, overwrite: [] }
      await ask('run.start', { slot: (await shown()).undo.phases[position].redo, note: '', undo })
      await finished()
    },
    restart() {
      host.crashed = true
      return boot()
    },
  }
}
