/** Reads the log that DSH 0.1 wrote. DSH 0.2 leaves it beside the one that it goes on with. */
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { constants, zstdDecompressSync } from 'node:zlib'
import type { Context } from '@deepseek-ai/cordis'
import { find } from '../runtime/services.ts'
import type { DshSession, LogEvent } from '../runtime/shapes.ts'

/** Accepts a last frame that a crash cut short. */
const OPTIONS = { info: true, finishFlush: constants.ZSTD_e_flush }

/** DSH appends one Zstandard frame for each write, and Node may stop after any of them without an error. */
export function decompress(file: Buffer): string {
  const frames: Buffer[] = []
  for (let offset = 0; offset < file.length;) {
    const read = zstdDecompressSync(file.subarray(offset), OPTIONS) as unknown
    const { buffer, engine } = read as { buffer: Buffer; engine: { bytesWritten: number } }
    frames.push(buffer)
    offset += engine.bytesWritten
  }
  return Buffer.concat(frames).toString('utf8')
}

/** Undefined if DSH 0.1 never had this session. */
export function olderEventsOf(ctx: Context, { header }: DshSession): LogEvent[] | undefined {
  const current = find(ctx, 'sessionPersistence')?.locate?.(header)?.path
  if (current === undefined) return undefined
  const path = join(dirname(current), basename(current).replace(/\.v\d+\./, '.'))
  if (!existsSync(path)) return undefined
  const file = readFileSync(path)
  // The first line is the header, and what follows the last newline was never written whole.
  const lines = (path.endsWith('.zstd') ? decompress(file) : file.toString('utf8')).split('\n').slice(1, -1)
  return lines.map(line => JSON.parse(line) as LogEvent)
}
