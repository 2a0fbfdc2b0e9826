/**
 * Finds the damaged packs of a store, and saves what is whole in them. Git checks little of what it reads, and never
 * stores again what a pack claims to have, so a damaged one would spoil later checkpoints too. Nothing may be writing
 * to the store meanwhile.
 */
import { createHash } from 'node:crypto'
import { createReadStream, lstatSync } from 'node:fs'
import { open, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { createStore, git, isMissing } from './git.ts'
import { namesIn, packFolder, requireRoom } from './space.ts'
import { isUnchanged, type Stamp, stampOf } from './stamps.ts'

/** A pack and its indexes each end in the SHA-1 of the rest. See gitformat-pack(5). */
const CHECKSUM_BYTES = 20
const PACK_FILE = /^pack-\w+\.(?:pack|idx|rev)$/

const withoutExtension = (name: string): string => name.replace(/\.\w+$/, '')

async function isIntact(file: string): Promise<boolean> {
  const hash = createHash('sha1')
  let tail = Buffer.alloc(0)
  try {
    for await (const chunk of createReadStream(file, { highWaterMark: 1_048_576 })) {
      const unhashed = Buffer.concat([tail, chunk])
      hash.update(unhashed.subarray(0, -CHECKSUM_BYTES))
      tail = unhashed.subarray(-CHECKSUM_BYTES)
    }
  } catch (error) {
    if (isMissing(error)) return false
    throw error
  }
  return hash.digest().equals(tail)
}

/** Yields each object of a pack that still has the CRC which the index gives for it, as the pack holds it. */
async function* intactObjects(store: string, pack: string): AsyncGenerator<Buffer> {
  const listed = await git(store, ['show-index'], [await readFile(`${pack}.idx`)])
  const entries = [...listed.toString().matchAll(/^(\d+) \w+ \((\w+)\)$/gm)]
    .map(([, offset, crc]) => ({ offset: Number(offset), crc: parseInt(crc!, 16) }))
    .sort((a, b) => a.offset - b.offset)
  const file = await open(`${pack}.pack`)
  try {
    const last = (await file.stat()).size - CHECKSUM_BYTES
    for (const [index, { offset, crc }] of entries.entries()) {
      const object = Buffer.alloc(Math.max(0, (entries[index + 1]?.offset ?? last) - offset))
      await file.read(object, 0, object.length, offset)
      if (crc32(object) === crc) yield object
    }
  } finally {
    await file.close()
  }
}

/** Copies the intact objects to a new pack, and returns its name. No object of ours is a delta of another. */
async function salvage(store: string, pack: string): Promise<string> {
  await requireRoom(store, (await stat(`${pack}.pack`)).size)
  let count = 0
  for await (const _ of intactObjects(store, pack)) count++
  const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0', 'latin1')
  header.writeUInt32BE(count, 8)
  const hash = createHash('sha1').update(header)
  async function* content(): AsyncGenerator<Buffer> {
    yield header
    for await (const object of intactObjects(store, pack)) {
      hash.update(object)
      yield object
    }
    yield hash.copy().digest()
  }
  const temporary = join(packFolder(store), 'tmp_salvage')
  await writeFile(temporary, content(), { flush: true })
  const salvaged = join(packFolder(store), `pack-${hash.digest('hex')}`)
  await rename(temporary, `${salvaged}.pack`)
  return salvaged
}

/** Git names each object by its content as it indexes a pack, so a mended one holds nothing under a wrong name. */
async function mend(store: string, name: string): Promise<void> {
  const pack = join(packFolder(store), name)
  let whole = (await isIntact(`${pack}.pack`)) ? pack : undefined
  const isThere = lstatSync(`${pack}.pack`, { throwIfNoEntry: false }) !== undefined
  if (!whole && isThere && (await isIntact(`${pack}.idx`))) whole = await salvage(store, pack)
  for (const extension of whole === pack ? ['idx', 'rev'] : ['pack', 'idx', 'rev'])
    await rm(`${pack}.${extension}`, { force: true })
  if (whole) await git(store, ['index-pack', `${whole}.pack`])
}

/** Removes what git leaves when it fails or is killed. A whole pack that only lacks its index gets one. */
export async function removeLeftovers(store: string): Promise<void> {
  const folder = packFolder(store)
  const names = new Set(await namesIn(folder))
  const reports = (await namesIn(store)).filter(name => name.startsWith('fast_import_crash_'))
  const files = [
    ...[...names].filter(name => /^(?:tmp_|\.tmp-)/.test(name)).map(name => join(folder, name)),
    ...reports.map(name => join(store, name)),
  ]
  await Promise.all(files.map(file => rm(file, { force: true })))
  const packs = new Set([...names].filter(name => PACK_FILE.test(name)).map(withoutExtension))
  for (const pack of packs) if (!names.has(`${pack}.idx`)) await mend(store, pack)
}

/** Reads a pack only if it is new, or has been written to since it was last read. */
export class PackInspector {
  /** By store and then by name, each file's stamp from when it was found intact. */
  readonly #intact = new Map<string, Map<string, Stamp>>()

  /** Mends the store's packs. Returns whether any was damaged, or has gone. */
  async inspect(store: string): Promise<boolean> {
    const folder = packFolder(store)
    const known = this.#intact.get(store) ?? new Map<string, Stamp>()
    const names = new Set((await namesIn(folder)).filter(name => PACK_FILE.test(name)))
    const intact = new Map<string, Stamp>()
    const damaged = new Set<string>()
    for (const name of names) {
      const stamp = stampOf(lstatSync(join(folder, name)), Date.now())
      const isKnown = known.has(name) && isUnchanged(known.get(name)!, stamp)
      const pack = withoutExtension(name)
      const isPaired = names.has(`${pack}.pack`) && names.has(`${pack}.idx`)
      if (isPaired && (isKnown || (await isIntact(join(folder, name))))) intact.set(name, stamp)
      else damaged.add(pack)
    }
    // Mending runs git, which needs the store's own files whole.
    if (damaged.size > 0) await createStore(store)
    for (const pack of damaged) await mend(store, pack)
    const whole = [...intact].filter(([name]) => !damaged.has(withoutExtension(name)))
    // A directory outside git never gets a store, whose removal would end its entry.
    if (whole.length > 0) this.#intact.set(store, new Map(whole))
    else this.forget(store)
    return damaged.size > 0 || [...known.keys()].some(name => !names.has(name))
  }

  /** Has every pack read again: after we have replaced them, or when a failing disk may have changed one in silence. */
  forget(store: string): void {
    this.#intact.delete(store)
  }
}
