import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decompress } from '../../host/dsh/upgrade/older-log.ts'

export interface LogEvent {
  type: string
  seq: number
  data: any
  [field: string]: any
}

/** A session's log as it is on disk now. Its first record is the header, of type `session`. */
export function readLog(home: string, sessionId: string): LogEvent[] {
  // A log that DSH took over from DSH 0.1 has the older one beside it.
  const path = globSync(`sessions/*/${sessionId}/session*.jsonl.zstd`, { cwd: home }).toSorted().at(-1)
  if (!path) return []
  // What follows the last newline is a write still under way.
  return decompress(readFileSync(join(home, path)))
    .split('\n')
    .slice(0, -1)
    .map(line => JSON.parse(line))
}
