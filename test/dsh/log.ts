import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'

export interface LogEvent {
  type: string
  seq: number
  data: any
  [field: string]: any
}

/** DSH appends one Zstandard frame per write, and Node decodes one frame per call. */
function decompress(file: Buffer): string {
  const frames: Buffer[] = []
  for (let offset = 0; offset < file.length;) {
    const { buffer, engine } = zstdDecompressSync(file.subarray(offset), { info: true }) as any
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
  return decompress(readFileSync(join(home, path))).split('\n').slice(0, -1).map(line => JSON.parse(line))
}
