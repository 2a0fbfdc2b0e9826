// DSH dies, and the project's folder is away when it starts again.
import { World } from './world.ts'
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { changesHandlers } from '../../../host/api/changes.ts'

describe.each([
  ['missing', () => {}],
  ['replaced by the empty one that DSH makes', mkdirSync],
])('with the folder %s', (_, leave) => {
  /** Restarts without the folder, and returns what brings it back. */
  async function restartWithout(world) {
    const { directory } = world.project
    renameSync(directory, `${directory} away`)
    leave(directory)
    await world.restart()
    return () => {
      if (leave === mkdirSync) expect(readdirSync(directory)).toEqual([])
      rmSync(directory, { recursive: true, force: true })
      renameSync(`${directory} away`, directory)
    }
  }

  test('the work that was cut off says so, and is listed and undone whole once the folder is back', async () => {
    const world = await World.started(2)
    const afterFirst = world.files()
    world.endings.push('endless')
    await world.startNext()
    expect(world.files()).not.toEqual(afterFirst)
    const bringBack = await restartWithout(world)
    const { ref: run } = await world.tab()
    const changes = async () => (await changesHandlers(world.host.services)['run.files']({ run })).phases[1]
    expect(await changes()).toMatchObject({ files: [], gap: { reason: 'folder-away' } })
    await expect(world.get('run.undoPreview', { run, position: 0 })).rejects.toThrow('directory-missing')

    bringBack()
    expect(await changes()).toMatchObject({
      files: expect.arrayContaining([expect.objectContaining({ path: 'shared' })]),
      gap: null,
    })
    await world.undo(1)
    expect(world.files()).toEqual(afterFirst)
  })

  test('an undo that was cut off writes nothing, and is finished once the folder is back', async () => {
    const world = await World.started(2)
    const afterFirst = world.files()
    await world.startNext()
    let remains
    world.onWrite = write => void (write === 'rename shared' && (remains ??= world.remains()))
    await world.undo(1)
    world.diedWith(remains)
    const bringBack = await restartWithout(world)
    expect(await world.tab()).toMatchObject({ state: 'undoing', trouble: { failure: { code: 'directory-missing' } } })

    bringBack()
    await expect.poll(world.tab, { timeout: 60_000 }).toMatchObject({ state: 'waiting', reason: 'undone' })
    expect(world.files()).toEqual(afterFirst)
  })
})
