import { relative, sep } from 'node:path'

/** A file's name is bytes, and need not be UTF-8. So in this folder a path has one character for each byte. */
export type RawPath = string

const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text)

export const toRaw = (text: string): RawPath => Buffer.from(text).toString('latin1')
export const toText = (path: RawPath): string => Buffer.from(path, 'latin1').toString()

export const pathFrom = (outer: string, inner: string): RawPath => toRaw(relative(outer, inner).replaceAll(sep, '/'))

/** As `node:fs` takes it. */
export function onDisk(root: RawPath, path: RawPath): string | Buffer {
  const whole = `${root}/${path}`
  return isAscii(whole) ? whole : Buffer.from(whole, 'latin1')
}

/** Outermost first: `a` and `a/b` for `a/b/c`. */
export const foldersOf = (path: RawPath): RawPath[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))

/** As git reads a path in C's quotes. */
export const quoted = (path: RawPath): string =>
  `"${path.replace(/[^ !#-[\]-~]/g, byte => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`
