/** Reads and changes what a DSH has on disk. */
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const storageOf = dsh => join(dsh.home, 'storages')

/** DSH may drop a run between the listing and the reading. */
function readUnlessDropped(file: string) {
  try {
    return JSON.parse(readFileSync(file, 'utf8'))
  } catch (error) {
    if (error.code !== 'ENOENT') throw error
  }
}

/** A planner's stored runs, each with its file. */
export function storedRuns({ dsh, id }) {
  const files = globSync('great_plan_run_records/runs/*.json', { cwd: storageOf(dsh) })
  return files.flatMap(name => {
    const file = join(storageOf(dsh), name)
    const document = readUnlessDropped(file)
    return document?.record.run.ref.sessionId === id ? [{ file, document, record: document.record }] : []
  })
}

/** Changes a planner's stored runs. DSH must be stopped. */
export function editRuns(planner, edit) {
  for (const { file, document, record } of storedRuns(planner)) {
    edit(record)
    writeFileSync(file, JSON.stringify(document))
  }
}

/** DSH must be stopped. */
export function deleteRuns(dsh) {
  rmSync(join(storageOf(dsh), 'great_plan_run_records'), { recursive: true, force: true })
}

/** DSH has no other way to delete a session. It must be stopped. */
export function deleteSession({ dsh, id }) {
  for (const path of globSync(join(dsh.home, 'sessions', '**', `*${id}*`)))
    rmSync(path, { recursive: true, force: true })
}
