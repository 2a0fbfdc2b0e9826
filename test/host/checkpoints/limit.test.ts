// When the stores are full, the oldest finished runs give way.
import { randomBytes } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { World } from '../runs/world.ts'

vi.mock(import('../../../host/contract/limits.ts'), async original => {
  const real = await original()
  return { ...real, LIMITS: { ...real.LIMITS, checkpointDiskBytes: 1_000_000 } }
})

/** Each run's first phase writes a file that does not compress. */
class Filling extends World {
  bytes = 0

  async act(session, phase) {
    const files = phase === 1 ? { data: randomBytes(this.bytes) } : { shared: randomBytes(8) }
    await this.host.act(session, () => this.project.write(files))
  }

  /** Runs a plan of its own planner. Its file is then deleted, so that only its checkpoints hold it. */
  async run(planner, bytes, request = {}) {
    rmSync(this.project.at('data'), { force: true })
    this.bytes = bytes
    this.host.add(planner).raiseReview('# Plan\n\n## Phase 1: Work\n\nDo it.\n\n## Phase 2: Work\n\nDo it.\n')
    const { review } = (await this.get('status', { sessionId: planner })).plan
    await this.click('execute', { review, route: 'fresh', phases: [[0], [1]], automatic: true, ...request })
    return (await this.tabOf(planner)).ref
  }

  tabOf = async sessionId => (await this.get('runs', { sessionId })).runs[0]

  gapsOf = (...planners) =>
    Promise.all(planners.map(async planner => (await this.tabOf(planner)).undo.phases[0].gap?.reason))
}

async function filling() {
  const world = new Filling()
  await world.restart()
  return world
}

test('the oldest finished run gives way and says so, and no other does', async () => {
  const world = await filling()
  await world.run('source-unfinished', 200_000, { automatic: false })
  await world.run('source-oldest', 300_000)
  const newer = await world.run('source-newer', 300_000)
  await world.run('source-newest', 300_000)
  await world.restart()
  const gaps = await world.gapsOf('source-unfinished', 'source-oldest', 'source-newer', 'source-newest')
  expect(gaps).toEqual([undefined, 'dropped', undefined, undefined])
  expect((await world.tabOf('source-oldest')).undo.phases[0].undo).toBe(false)
  expect((await world.get('checkpoints')).bytes).toBeLessThan(900_000)
  expect((await world.get('run.files', { run: newer })).phases[0].files).toMatchObject([
    { path: 'data', status: 'added' },
  ])
})

test('what an undo deleted stays when its run gives way', async () => {
  const world = await filling()
  const undone = await world.run('source-undone', 300_000)
  const data = readFileSync(world.project.at('data'))
  await world.undo(0, undone)
  expect(await world.click('run.end', { run: undone })).toBeUndefined()
  await world.run('source-next', 400_000)
  await world.run('source-last', 400_000)
  expect(await world.gapsOf('source-next', 'source-last')).toEqual(['dropped', undefined])
  expect((await world.get('run.files', { run: undone })).phases).toEqual([null, null])
  rmSync(world.project.at('data'))
  const { digest } = await world.get('run.reinstatePreview', { run: undone })
  expect(await world.click('run.reinstate', { run: undone, digest })).toBeUndefined()
  expect(readFileSync(world.project.at('data')).equals(data)).toBe(true)
  expect(await world.gapsOf('source-undone')).toEqual(['dropped'])
})

test('so does what an undo deleted before a redo', async () => {
  const world = await filling()
  const run = await world.run('source', 300_000)
  const data = readFileSync(world.project.at('data'))
  expect(await world.redo(0)).toBeUndefined()
  await world.run('source-next', 500_000)
  const { phases, kept } = (await world.tab()).undo
  expect(phases[0].gap).toEqual({ reason: 'dropped' })
  const { at } = kept[0]
  const { digest } = await world.get('run.bringBackPreview', { run, at })
  expect(await world.click('run.bringBack', { run, at, digest, paths: ['data'] })).toBeUndefined()
  expect(readFileSync(world.project.at('data')).equals(data)).toBe(true)
})

test('no run gives way to a checkpoint that would not fit even then', async () => {
  const world = await filling()
  await world.run('source-unfinished', 400_000, { automatic: false })
  await world.run('source-finished', 300_000)
  await world.run('source-large', 700_000)
  expect(await world.gapsOf('source-finished', 'source-large')).toEqual([undefined, 'disk-limit'])
})
