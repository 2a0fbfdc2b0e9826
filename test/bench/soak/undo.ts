/**
 * For the soak: kills during checkpoints and undos. No file may be lost, no undo be left half done, and nothing that
 * the user wrote between the executor's calls be taken.
 */
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Dsh } from '../../dsh/dsh.ts'
import { atRest, eachPhase, finishPhase, phasedPlan, phaseIn, runsOf, runWith } from '../../dsh/phases.ts'
import { bash, call, startsExecution } from '../../dsh/script.ts'
import type { Session } from '../../dsh/session.ts'
import { commitAll, treeOf, writeFiles } from '../../dsh/tree.ts'
import { until } from '../../dsh/until.ts'
import type { FileFault, Scenario, Trial } from './kills.ts'

export const UNDO_FAULTS: FileFault[] = ['file lost', 'undo half done', "user's work taken"]

/** Enough that a kill can fall between two of them. */
const FILES = 400
const SHARED = 'src/mine'
const WORK = 'for file in src/*; do echo edited >> "$file"; done; rm -r old; mkdir new; seq 50 | split -l 1 - new/'

async function inRepository(dsh: Dsh): Promise<Session> {
  const session = await dsh.session()
  const { path } = session.workspace
  const paths = Array.from({ length: FILES }, (_, index) => `${index % 8 === 0 ? 'old' : 'src'}/文件 ${index}`)
  writeFiles(path, Object.fromEntries(paths.map(name => [name, name])))
  commitAll(path)
  writeFiles(path, { [SHARED]: 'Not committed' })
  return session
}

async function plannedInRepository(dsh: Dsh) {
  const session = await inRepository(dsh)
  const { path } = session.workspace
  const review = await session.plan({ steps: [] })
  dsh.model.on({ sessionId: session.id }, request => (startsExecution(request) ? bash(WORK) : undefined))
  const execute = async () => {
    await dsh.api.get('execute', { review, route: 'in-place' })
    await runWith(session, { state: 'done' })
  }
  return { session, path, execute, original: treeOf(path) }
}

async function takeBack(session: Session, endpoint: 'run.undo' | 'run.reinstate'): Promise<void> {
  const [{ ref }] = await runsOf(session)
  const request = { run: ref, position: 0 }
  const { digest, files } = await session.dsh.api.get(`${endpoint}Preview`, request)
  await session.dsh.api.get(endpoint, { ...request, digest, overwrite: files.map(({ path }: any) => path) })
}

async function duringCheckpoints(dsh: Dsh): Promise<Trial> {
  const { session, path, execute, original } = await plannedInRepository(dsh)
  return {
    async start() {
      await execute()
      // It waits for the checkpoint after the work.
      await dsh.api.get('run.undoPreview', { run: (await runsOf(session))[0].ref, position: 0 })
    },
    async finish() {
      await until('recovery', async () => (await session.standing()).state !== 'working')
      const [run] = await runsOf(session)
      const isEdited = !isDeepStrictEqual(treeOf(path), original)
      if (isEdited && run.undo.phases[0].undo) await takeBack(session, 'run.undo')
      return {
        found: run ? `${run.state}, files ${isEdited ? 'edited' : 'untouched'}` : 'not started',
        faults: isDeepStrictEqual(treeOf(path), original) ? [] : ['file lost'],
      }
    },
  }
}

async function duringUndos(dsh: Dsh): Promise<Trial> {
  const { session, path, execute, original } = await plannedInRepository(dsh)
  await execute()
  const edited = treeOf(path)
  return {
    async start() {
      for (const endpoint of ['run.undo', 'run.reinstate'] as const) await takeBack(session, endpoint)
    },
    async finish() {
      await atRest(session)
      const { undone } = (await runsOf(session))[0].undo.phases[0]
      const isWhole = isDeepStrictEqual(treeOf(path), undone ? original : edited)
      await takeBack(session, undone ? 'run.reinstate' : 'run.undo')
      const hasAll = isDeepStrictEqual(treeOf(path), undone ? edited : original)
      const faults: FileFault[] = isWhole ? [] : ['undo half done']
      return { found: undone ? 'undone' : 'not undone', faults: hasAll ? faults : [...faults, 'file lost'] }
    },
  }
}

/** The user writes a file of their own, and one that the executor edits too. */
function userIn(directory: string) {
  const written: { file: string; line: string }[] = []
  const isInPlace = ({ file, line }: (typeof written)[number]): boolean =>
    existsSync(file) && readFileSync(file, 'utf8').includes(line)
  return {
    writes(): void {
      for (const name of [`mine ${written.length}`, SHARED]) {
        const entry = { file: join(directory, name), line: `Line ${written.length} is mine.\n` }
        appendFileSync(entry.file, entry.line)
        written.push(entry)
      }
    },
    hasAll: () => written.every(isInPlace),
  }
}

/** Returns each version of each file that is in place, or that the tab can bring back. */
async function restorableIn(session: Session): Promise<Set<string>> {
  const { api } = session.dsh
  const [{ ref: run, undo }] = await runsOf(session)
  const found = versionsIn(session)
  for (const { at } of undo.kept) {
    const { digest, files } = await api.get('run.bringBackPreview', { run, at })
    await api.get('run.bringBack', { run, at, digest, paths: files.map(({ path }: any) => path) })
    found.push(...versionsIn(session))
  }
  return new Set(found)
}

const versionsIn = ({ workspace }: Session): string[] => Object.entries(treeOf(workspace.path)).map(String)

/** The undos take most of the time, so without them more kills find the executor at work. */
async function besideTheUser(dsh: Dsh, withUndos: boolean): Promise<Trial> {
  const session = await inRepository(dsh)
  const user = userIn(session.workspace.path)
  const review = await session.plan({ plan: `${phasedPlan(2)}\nThe plan of ${session.id}.\n`, steps: [] })
  const steps = new Map<string, number>()
  dsh.model.on({}, request => {
    const { sessionId, text } = request
    if (phaseIn(request) === undefined || !text.includes(`The plan of ${session.id}`)) return undefined
    const step = steps.get(sessionId) ?? 0
    steps.set(sessionId, step + 1)
    user.writes()
    const report = call('write', { file_path: 'report', content: `By ${sessionId}` })
    return [bash(WORK), report, finishPhase()][step] ?? { text: 'Over.' }
  })

  /** These are the files as each undo found them. */
  const beforeUndos: string[] = []
  async function consentTo(endpoint: 'run.undo' | 'run.reinstate') {
    user.writes()
    const [{ ref: run, undo }] = await runsOf(session)
    const { digest } = await dsh.api.get(`${endpoint}Preview`, { run, position: 0 })
    beforeUndos.push(...versionsIn(session))
    return { run, position: 0, digest, slot: undo.phases[0].redo }
  }
  const untilAtRest = () =>
    until('a pause', () => runsOf(session).then(([run]) => !['running', 'undoing'].includes(run?.state)))

  return {
    async start() {
      await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), automatic: false })
      await runWith(session, { state: 'waiting', position: 1 })
      if (!withUndos) return
      for (const endpoint of ['run.undo', 'run.reinstate'] as const)
        await dsh.api.get(endpoint, await consentTo(endpoint))
      const { slot, digest } = await consentTo('run.undo')
      await dsh.api.get('run.start', { slot, undo: { digest } })
      await runWith(session, { state: 'waiting', position: 1 })
    },
    async finish() {
      await until('recovery', async () => (await session.standing()).state !== 'working')
      if ((await session.standing()).state !== 'executed')
        return { found: 'not started', faults: user.hasAll() ? [] : ["user's work taken"] }
      await atRest(session)
      await untilAtRest()
      const [{ state, undo }] = await runsOf(session)
      if (undo.phases[0].undo) await dsh.api.get('run.undo', await consentTo('run.undo'))
      const faults: FileFault[] = user.hasAll() ? [] : ["user's work taken"]
      const restorable = await restorableIn(session)
      // The user's own later lines have replaced the earlier versions of the file that both write.
      const isLost = (version: string): boolean => !restorable.has(version) && !version.startsWith(`${SHARED},`)
      return {
        found: `${state}, after ${undo.kept.length} undos`,
        faults: beforeUndos.some(isLost) ? [...faults, 'file lost'] : faults,
      }
    },
  }
}

export const UNDO_SCENARIOS: Scenario[] = [
  { name: 'checkpoints', prepare: duringCheckpoints },
  { name: 'undo, and undoing it', prepare: duringUndos },
  { name: 'work beside the user', prepare: dsh => besideTheUser(dsh, false) },
  { name: 'undos beside the user', prepare: dsh => besideTheUser(dsh, true) },
]
