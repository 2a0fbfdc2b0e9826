/** For the soak: kills during checkpoints and undos. No file may be lost, and no undo be left half done. */
import { isDeepStrictEqual } from 'node:util'
import type { Dsh } from '../../dsh/dsh.ts'
import { atRest, runsOf, runWith } from '../../dsh/phases.ts'
import { bash, startsExecution } from '../../dsh/script.ts'
import type { Session } from '../../dsh/session.ts'
import { commitAll, treeOf, writeFiles } from '../../dsh/tree.ts'
import { until } from '../../dsh/until.ts'
import type { FileFault, Scenario, Trial } from './kills.ts'

export const UNDO_FAULTS: FileFault[] = ['file lost', 'undo half done']

/** Enough that a kill can fall between two of them. */
const FILES = 400
const WORK = 'for file in src/*; do echo edited >> "$file"; done; rm -r old; mkdir new; seq 50 | split -l 1 - new/'

async function plannedInRepository(dsh: Dsh) {
  const session = await dsh.session()
  const { path } = session.workspace
  const paths = Array.from({ length: FILES }, (_, index) => `${index % 8 === 0 ? 'old' : 'src'}/文件 ${index}`)
  writeFiles(path, Object.fromEntries(paths.map(name => [name, name])))
  commitAll(path)
  writeFiles(path, { 'src/mine': 'Not committed' })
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

export const UNDO_SCENARIOS: Scenario[] = [
  { name: 'checkpoints', prepare: duringCheckpoints },
  { name: 'undo, and undoing it', prepare: duringUndos },
]
