// What the release eaaa42e stored on a real DSH opens whole, and shows as it did there.
import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { readRunRecord } from '../../host/migrate/run-records.ts'
import { viewOf } from '../../host/runs/view/view.ts'
import { inFormat4 } from './in-format-4.ts'
import { Disk, SimulatedHost } from './simulated-host.ts'

/** Never edit it. Each scene names a run's record, and what that release showed of the run before DSH was killed. */
const { scenes, runs, revisions } = JSON.parse(
  readFileSync(new URL('stored-format-3-eaaa42e.json', import.meta.url), 'utf8'),
)

async function opened() {
  const disk = new Disk()
  for (const [key, record] of Object.entries(runs)) disk.runs.set(key, structuredClone(record))
  for (const [key, record] of Object.entries(revisions)) disk.revisions.set(key, structuredClone(record))
  const host = new SimulatedHost(disk, async () => {})
  const warn = (host.services.dsh.warn = vi.fn())
  await host.migrate()
  expect(warn).not.toHaveBeenCalled()
  return host.services
}

test.each(Object.entries<any>(scenes))('%s: no field of the record is lost', (_, { key }) => {
  expect(readRunRecord(runs[key])).toEqual(inFormat4(runs[key]))
})

/** Where a status says more than that release did, it is about the run's current phase. */
const TODAY = {
  'blocked': { state: 'blocked', reason: 'reported' },
  'stalled': { state: 'failed', reason: 'stalled' },
  'at work': { state: 'failed', reason: 'interrupted' },
}

test.each(Object.entries<any>(scenes).filter(([, { shown }]) => shown))(
  '%s: the run stands where it stood',
  async (name, { key, shown }) => {
    const phases = shown.phases.map((phase, at) => ({ ...phase, ...(at === shown.position && TODAY[name]) }))
    expect(viewOf((await opened()).runs.get(runs[key].run.ref))).toMatchObject({ ...shown, ...TODAY[name], phases })
  },
)

test('edits and comments open whole', async () => {
  const services = await opened()
  const found = Object.keys(revisions).map(key => {
    const [sessionId, id] = key.split('/')
    return { ...services.revisions.get({ sessionId, id }), version: 3 }
  })
  expect(found).toEqual(Object.values(revisions))
  expect(found.flatMap(({ revision }) => revision?.text ?? [])).toEqual([expect.stringContaining('标记')])
})
