/** Tells from `lstat` that a file or folder has not changed. */
import type { Stats } from 'node:fs'

export type Stamp = Pick<Stats, 'mode' | 'size' | 'ino' | 'mtimeMs' | 'ctimeMs'>

/** How many paths are looked at before DSH gets a turn. One `lstatSync` costs a tenth of an `lstat`. */
export const SLICE = 1000

export const isUnchanged = (a: Stamp, b: Stamp): boolean =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino && a.mode === b.mode

/** Whether a file's `time` is surely before `moment`. A file system's clock lags by up to one tick. */
export const isBefore = (time: number, moment: number): boolean => time < moment - (time % 1000 === 0 ? 2000 : 20)

/** A write just after `now` may leave the same times. */
export const isTooFresh = ({ ctimeMs }: Stamp, now: number): boolean => !isBefore(ctimeMs, now)

/** The stamp to remember of what was read after `now`. One that is too fresh equals no other. */
export function stampOf(stats: Stamp, now: number): Stamp {
  const { mode, size, ino, mtimeMs, ctimeMs } = stats
  return { mode, size, ino, mtimeMs, ctimeMs: isTooFresh(stats, now) ? NaN : ctimeMs }
}
