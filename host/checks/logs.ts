/** Keeps all that checks printed, in DSH's home. An executor can read a log there, and cannot change it. */
import { randomBytes } from 'node:crypto'
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type CheckLog, LIMITS } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Dsh } from '../dsh/port.ts'
import { sha256 } from '../hash.ts'

export type LogHost = Pick<Dsh, 'home' | 'warn'>

const rootOf = (dsh: LogHost): string => join(dsh.home(), 'great-plan', 'check-logs')
const folderName = (owner: string): string => sha256(owner).slice(0, 16)
const folderOf = (dsh: LogHost, owner: string): string => join(rootOf(dsh), folderName(owner))

function ifMissing<T>(value: T): (error: NodeJS.ErrnoException) => T {
  return error => {
    if (error.code === 'ENOENT') return value
    throw error
  }
}

/** An id begins with its time, so names sort by age. The newest log stays whatever its size. */
async function dropOldest(folder: string, maxBytes: number): Promise<void> {
  let bytes = 0
  for (const [age, name] of (await readdir(folder)).toSorted().toReversed().entries()) {
    bytes += (await stat(join(folder, name)).catch(ifMissing({ size: 0 }))).size
    if (age > 0 && bytes > maxBytes) await rm(join(folder, name), { force: true })
  }
}

/** Gives nothing if the log cannot be written, which does not change what the check found. */
export async function keepLog(
  dsh: LogHost,
  owner: string,
  text: string,
  maxBytes: number = LIMITS.checkLogDiskBytes,
): Promise<Pick<CheckLog, 'id' | 'path'> | undefined> {
  const folder = folderOf(dsh, owner)
  const id = `${Date.now()}-${randomBytes(4).toString('hex')}`
  const path = join(folder, `${id}.log`)
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    await writeFile(path, text, { mode: 0o600 })
    await dropOldest(folder, maxBytes)
    return { id, path }
  } catch (error) {
    dsh.warn(`could not keep a check's log: ${String(error)}`)
    return undefined
  }
}

export async function readLog(dsh: LogHost, owner: string, id: string): Promise<string> {
  const path = join(folderOf(dsh, owner), `${id}.log`)
  const found = await stat(path).catch(ifMissing(undefined))
  if (!found) throw new Refusal('check-log-gone')
  if (found.size > LIMITS.checkLogBytes)
    throw new Refusal('check-log-too-large', { limit: LIMITS.checkLogBytes / 1e6, detail: path })
  return readFile(path, 'utf8')
}

/** Never rejects. */
export async function removeLogs(dsh: LogHost, owner: string): Promise<void> {
  await rm(folderOf(dsh, owner), { recursive: true, force: true }).catch((error: unknown) => {
    dsh.warn(`could not remove a check's logs: ${String(error)}`)
  })
}

/** Removes the logs of all but these owners. They are asked for last, so that one that has just come keeps its logs. */
export async function sweepLogs(dsh: LogHost, owners: () => string[]): Promise<void> {
  const names = await readdir(rootOf(dsh)).catch(ifMissing([]))
  const kept = new Set(owners().map(folderName))
  for (const name of names) if (!kept.has(name)) await rm(join(rootOf(dsh), name), { recursive: true, force: true })
}
