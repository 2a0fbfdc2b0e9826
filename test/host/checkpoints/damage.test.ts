// A damaged store holds up no run, writes no wrong byte, and loses only what the damage hit.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { blobOf } from '../../../host/checkpoints/trees.ts'
import { prune } from '../../../host/runs/files/prune.ts'
import { World } from '../runs/world.ts'
import { project } from './project.ts'

const storeIn = home => fs.globSync(join(home, 'great-plan/checkpoints/*'))[0]
const packsIn = (home, extension = 'pack') => fs.globSync(join(storeIn(home), `objects/pack/*.${extension}`))

function rewrite(file, change) {
  const content = fs.readFileSync(file)
  fs.chmodSync(file, 0o600)
  fs.writeFileSync(file, change(content))
}
const flip = (file, at) => rewrite(file, content => content.with(at, content.at(at) ^ 0xff))

/** Flips a byte in each copy of this object. */
function damage(home, id) {
  const copies = packsIn(home, 'idx').flatMap(index => {
    const listed = execFileSync('git', ['show-index'], { input: fs.readFileSync(index), cwd: storeIn(home) }).toString()
    const offset = new RegExp(`^(\\d+) ${id}`, 'm').exec(listed)?.[1]
    return offset ? [[index.replace(/idx$/, 'pack'), Number(offset) + 6]] : []
  })
  expect(copies).not.toEqual([])
  for (const [pack, at] of copies) flip(pack, at)
}
const damageText = (home, text) => damage(home, blobOf(Buffer.from(text)))
const inEach = (extension, change) => home => packsIn(home, extension).forEach(file => change(file))

async function afterPhaseOne() {
  const world = await World.started(2, { automatic: false })
  expect((await world.tab()).state).toBe('waiting')
  return world
}
const gapsOf = async world => (await world.tab()).undo.phases.map(({ gap }) => gap?.reason)

test.each([
  ['the header of each pack', inEach('pack', file => flip(file, 1))],
  ['the checksum of each pack', inEach('pack', file => flip(file, -1))],
  ['the offsets in each index', inEach('idx', file => flip(file, -41))],
  ['each index, emptied', inEach('idx', file => rewrite(file, () => ''))],
  ['each index, deleted', inEach('idx', fs.rmSync)],
  ['the configuration', home => flip(join(storeIn(home), 'config'), 0)],
  ['HEAD', home => flip(join(storeIn(home), 'HEAD'), 0)],
  ['a file that the project still has', home => damageText(home, '2')],
])('damage to %s loses nothing', async (_, mishap) => {
  const world = await afterPhaseOne()
  mishap(world.project.home)
  expect(await world.startNext()).toBeUndefined()
  expect(await gapsOf(world)).toEqual([undefined, undefined])
  expect(await world.undo(0)).toBeUndefined()
  expect(world.files()).toEqual({ 'shared': 'original', 'old-1': '1', 'old-2': '2', 'old-3': '3', 'old-4': '4' })
})

test.each([
  ['emptied', inEach('pack', file => rewrite(file, () => '')), false],
  ['deleted', inEach('*', fs.rmSync), false],
  ['deleted while DSH is off', inEach('*', fs.rmSync), true],
])('with every pack %s, the next phase starts and has checkpoints again', async (_, mishap, restarts) => {
  const world = await afterPhaseOne()
  const files = world.files()
  mishap(world.project.home)
  if (restarts) await world.restart()
  const { phases } = await world.get('run.files', { run: (await world.tab()).ref })
  expect(phases[0].gap).toEqual({ reason: 'damaged' })
  expect(await world.startNext()).toBeUndefined()
  expect((await world.tab()).undo.phases).toMatchObject([
    { undo: false, gap: { reason: 'damaged' } },
    { undo: true, gap: null },
  ])
  await world.undo(1)
  expect(world.files()).toEqual(files)
})

test.each([true, false])('a lost file holds up no phase, with checkpoints on: %s', async checkpoints => {
  const world = await afterPhaseOne()
  // No comparison is in memory then.
  await world.restart()
  const { preferences } = world.host.services
  const settings = { ...preferences.settings(), checkpoints }
  preferences.settings = () => settings
  damageText(world.project.home, '1')
  expect(await world.startNext()).toBeUndefined()
  expect((await world.tab()).state).toBe('done')
  expect((await world.get('run.files', { run: (await world.tab()).ref })).phases).toMatchObject([
    { gap: { reason: 'damaged' } },
    { gap: checkpoints ? null : { reason: 'off' } },
  ])
})

test('a lost file costs an undo only itself, also after pruning and a restart', async () => {
  const world = await afterPhaseOne()
  const { ref } = await world.tab()
  damageText(world.project.home, '1')
  const preview = await world.get('run.undoPreview', { run: ref, position: 0 })
  expect(preview).toMatchObject({ gap: { reason: 'damaged' }, files: [{ path: 'new-1/file' }, { path: 'shared' }] })
  await prune(world.host.services, world.project.directory)
  expect(packsIn(world.project.home)).toHaveLength(1)
  await world.restart()
  expect(await world.undo(0)).toBeUndefined()
  expect(world.files()).toEqual({ 'shared': 'original', 'old-2': '2', 'old-3': '3', 'old-4': '4' })
})

test('undoing an undo says that the damage took one of its files', async () => {
  const world = await afterPhaseOne()
  const work = world.files().shared
  await world.undo(0)
  damageText(world.project.home, work)
  const preview = await world.get('run.reinstatePreview', { run: (await world.tab()).ref })
  expect(preview).toMatchObject({ gap: { reason: 'damaged' }, files: [{ path: 'old-1', action: 'delete' }] })
})

test('an undo whose checkpoints went while DSH was off ends, and says so', async () => {
  const world = await afterPhaseOne()
  let remains
  world.onWrite = write => void (write.endsWith(' shared') && (remains ??= world.remains()))
  await world.undo(0)
  world.diedWith(remains)
  inEach('*', fs.rmSync)(world.project.home)
  await world.restart()
  expect(await world.tab()).toMatchObject({ state: 'waiting', undo: { failure: { code: 'undo-damaged' } } })
  expect(await world.startNext()).toBeUndefined()
})

test('an index that gives one file the place of another puts no wrong bytes in the project', async () => {
  const { home, around, write, at, prepare, checkpoints, directory } = project({ a: 'A', b: 'B' })
  const { pair } = await prepare([await around(() => write({ a: 'new', b: 'new' }))])
  for (const index of packsIn(home, 'idx')) {
    rewrite(index, content => {
      const [count, names] = [content.readUInt32BE(1028), 1032]
      const places = ['A', 'B'].map(text => content.indexOf(blobOf(Buffer.from(text)), names, 'hex'))
      if (places.includes(-1)) return content
      const [a, b] = places.map(place => names + count * 24 + ((place - names) / 20) * 4)
      content.copy(content, a, b, b + 4)
      return content
    })
  }
  await checkpoints.undoer.restore(directory, pair)
  expect(['a', 'b'].map(path => fs.readFileSync(at(path), 'utf8'))).toEqual(['A', 'B'])
})
