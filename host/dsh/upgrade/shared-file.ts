/**
 * DSH 0.1 kept all of a domain's records in one file. DSH 0.2 copies them out whenever it finds no record's own file,
 * so a crash half-way loses the rest, a deleted record can come back, and a damaged file reads as empty.
 */
import { readFile, rename } from 'node:fs/promises'
import * as v from 'valibot'
import type { Table } from '../port.ts'

const document = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ tables: v.record(v.string(), v.record(v.string(), v.unknown())) }),
)

/** Copies the records that `table` lacks, and then sets the file aside. Rejects if the file is damaged. */
export async function emptySharedFile(path: string, name: string, table: Table): Promise<void> {
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? undefined : Promise.reject(error),
  )
  if (text === undefined) return
  for (const [key, record] of Object.entries(v.parse(document, text).tables[name] ?? {})) {
    if (table.get(key) === undefined && !table.damagedFiles?.has(key)) await table.put(key, record)
  }
  await rename(path, `${path}.moved`)
}
