/** Finds and ends the processes that have a certain entry in their environment. */
import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'

/** As DSH does, a process is asked to end, and killed after three seconds. */
const GRACE_MS = 3000
const POLL_MS = 50

/** Returns the code of the error, if there is one. */
function signal(pid: number, name: NodeJS.Signals | 0): string | undefined {
  try {
    process.kill(pid, name)
    return undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code
  }
}

export const isAlive = (pid: number): boolean => signal(pid, 0) !== 'ESRCH'

async function findInProc(entry: string): Promise<number[]> {
  const found: number[] = []
  for (const pid of (await readdir('/proc')).map(Number).filter(Boolean)) {
    // One that cannot be read has just ended, or is another user's.
    const environment = await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')
    if (environment.split('\0').includes(entry)) found.push(pid)
  }
  return found
}

async function findWithPs(entry: string): Promise<number[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: Infinity })
  return stdout.split('\n').flatMap(line => (line.split(' ').includes(entry) ? Number.parseInt(line) : []))
}

/** Windows needs none: there DSH runs a command in a job, which ends when DSH does. */
const FINDERS: Partial<Record<NodeJS.Platform, typeof findInProc>> = { linux: findInProc, darwin: findWithPs }

/** A group's id is that of the process that made it, so its members are ours even if they cleared their environment. */
function signalWithGroups(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) if (signal(-pid, name)) signal(pid, name)
}

export async function endProcessesWith(entry: string): Promise<void> {
  // A DSH that was started by the command itself has the entry too.
  const find = async (): Promise<number[]> =>
    ((await FINDERS[process.platform]?.(entry)) ?? []).filter(pid => pid !== process.pid)

  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    const deadline = Date.now() + GRACE_MS
    let pids = await find()
    signalWithGroups(pids, name)
    while (pids.length > 0 && Date.now() < deadline) pids = await sleep(POLL_MS).then(find)
    if (pids.length === 0) return
  }
  throw new Error('its processes outlived SIGKILL')
}
