/**
 * Clears away what a command leaves when DSH is killed under it: its processes, and DSH's spill files of its output.
 *
 * A running command has a file, named after DSH's process and a random tag, that lists its spill files. The tag is in
 * the environment of all that the command starts. Process ids are used again, so only the tag shows what is ours.
 */
import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { readdir, readFile, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { Locks } from '../../locks.ts'
import { warn } from '../warnings.ts'
import { endProcessesWith, isAlive } from './processes.ts'

const TAG_VARIABLE = 'GREAT_PLAN_CHECK'
const TRACE_NAME = /^(\d+)-[\da-f-]{36}$/
const SPILL_NAME = /^dsh-subprocess-.*\.log$/

const folderIn = (home: string): string => join(home, 'great-plan', 'running')
const ownTags = new Set<string>()
const clearing = new Locks()

async function removeFiles(trace: string, spills: Iterable<string>): Promise<void> {
  for (const path of [...spills, trace]) await rm(path, { force: true })
}

/** The file of one running command. A failure to keep it does not keep the command from running. */
export class Trace {
  readonly #tag = `${process.pid}-${randomUUID()}`
  readonly #folder: string
  readonly #spills = new Set<string>()
  readonly env = { [TAG_VARIABLE]: this.#tag }

  constructor(home: string) {
    this.#folder = folderIn(home)
    ownTags.add(this.#tag)
    this.#write()
  }

  noteSpills(paths: string[]): void {
    if (paths.every(path => this.#spills.has(path))) return
    for (const path of paths) this.#spills.add(path)
    this.#write()
  }

  async remove(): Promise<void> {
    await removeFiles(join(this.#folder, this.#tag), this.#spills).catch((error: unknown) => {
      warn(`could not remove a check's files: ${String(error)}`)
    })
    ownTags.delete(this.#tag)
  }

  #write(): void {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      writeFileSync(join(this.#folder, this.#tag), [...this.#spills].join('\n'))
    } catch (error) {
      warn(`could not note a running check: ${String(error)}`)
    }
  }
}

/** Two DSHs may share a home, and in a container each start of DSH may get the same process id. */
function isLeftOver(tag: string): boolean {
  const pid = Number(TRACE_NAME.exec(tag)?.[1])
  if (!pid) return false
  return pid === process.pid ? !ownTags.has(tag) : !isAlive(pid)
}

async function clearAway(folder: string, tag: string): Promise<void> {
  const trace = join(folder, tag)
  const spills = (await readFile(trace, 'utf8')).split('\n').filter(path => SPILL_NAME.test(basename(path)))
  await endProcessesWith(`${TAG_VARIABLE}=${tag}`)
  await removeFiles(trace, spills)
}

function warnUnlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') warn(`could not end a check that was left running: ${String(error)}`)
}

/** Resolves once the commands of every DSH that died in this home have ended. It never rejects. */
export function endLeftovers(home: string): Promise<void> {
  const folder = folderIn(home)
  return clearing.hold(folder, async () => {
    const tags = (await readdir(folder).catch(warnUnlessGone)) ?? []
    await Promise.all(tags.filter(isLeftOver).map(tag => clearAway(folder, tag).catch(warnUnlessGone)))
  })
}
