import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdDecompressSync } from 'node:zlib'

export interface LogEvent {
  type: string
  seq: number
  data: any
  [field: string]: any
}

/** Accepts a last frame that is cut short: DSH is writing it now, or was killed while it did. */
const OPTIONS = { info: true, finishFlush: constants.ZSTD_e_flush }

/** DSH appends one Zstandard frame per write, and Node may stop after any of them without an error. */
export function decompress(file: Buffer): string {
  const frames: Buffer[] = []
  for (let offset = 0; offset < file.length;) {
    const { buffer, engine } = zstdDecompressSync(file.subarray(offset), OPTIONS) as any
    frames.push(buffer)
    offset += engine.bytesWritten
  }
  return Buffer.concat(frames).toString('utf8')
}

/** A session's log as it is on disk now. Its first record is the header, of type `session`. */
export function readLog(home: string, sessionId: string): LogEvent[] {
  const [path] = globSync(`sessions/*/${sessionId}/session*.jsonl.zstd`, { cwd: home })
  if (!path) return []
  // What follows the last newline is a write still under way.
  return decompress(readFileSync(join(home, path)))
    .split('\n')
    .slice(0, -1)
    .map(line => JSON.parse(line))
}
