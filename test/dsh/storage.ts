/** Reads and changes what a DSH has on disk. */
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const storageOf = dsh => join(dsh.home, 'storages')

/** A planner's stored runs, each with its file. rc.8 has one file for all. */
export function storedRuns({ dsh, id }) {
  const files = globSync(['great_plan_run_records/runs/*.json', 'great_plan_run_records.json'], { cwd: storageOf(dsh) })
  return files.flatMap(name => {
    const file = join(storageOf(dsh), name)
    const document = JSON.parse(readFileSync(file, 'utf8'))
    const records = document.record ? [document.record] : Object.values<any>(document.tables.runs)
    return records.filter(({ run }) => run.ref.sessionId === id).map(record => ({ file, document, record }))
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
  for (const name of ['great_plan_run_records', 'great_plan_run_records.json'])
    rmSync(join(storageOf(dsh), name), { recursive: true, force: true })
}

/** DSH has no other way to delete a session. It must be stopped. */
export function deleteSession({ dsh, id }) {
  for (const path of globSync(join(dsh.home, 'sessions', '**', `*${id}*`)))
    rmSync(path, { recursive: true, force: true })
}
