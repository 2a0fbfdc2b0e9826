/** Matches real paths against the paths that a plan names. */

const segmentsOf = (path: string) =>
  path
    .normalize()
    .toLowerCase()
    .split(/[\\/]/)
    .filter(segment => !['', '.', '..', '@', '~'].includes(segment))

/** `*` stands for any characters. Earliest matches suffice, so there is no backtracking. */
function fits(pattern: string, segment: string): boolean {
  if (!pattern.includes('*')) return pattern === segment
  const [first = '', ...pieces] = pattern.split('*')
  const last = pieces.pop()!
  let at = first.length
  for (const piece of pieces) {
    const found = segment.indexOf(piece, at)
    if (found < 0) return false
    at = found + piece.length
  }
  return segment.startsWith(first) && segment.endsWith(last) && at <= segment.length - last.length
}

/**
 * Whether `named`, one of `outline().files`, covers the file at `path`: as the file itself, the end of its path,
 * a folder above it, or a pattern. Letter case is ignored. Give `directory`, which `path` is relative to,
 * so that a plan's absolute paths match too.
 */
export function namesPath(named: string, path: string, directory = ''): boolean {
  const prefix = segmentsOf(directory)
  const inDirectory = (segments: string[]) =>
    prefix.every((segment, index) => segments[index] === segment) ? segments.slice(prefix.length) : segments
  const relative = (text: string) => (/^([a-z]:)?[\\/]/i.test(text) ? inDirectory(segmentsOf(text)) : segmentsOf(text))
  const real = relative(path)
  // `**` and `...` stand for any folders, so the runs between them are found one after another.
  const runs = relative(named)
    .join('/')
    .split(/(?:^|\/)(?:\*\*|\.\.\.)(?:\/|$)/)
    .filter(Boolean)
    .map(run => run.split('/'))
  let from = 0
  for (const run of runs) {
    const at = real.findIndex(
      (_, start) =>
        start >= from &&
        start + run.length <= real.length &&
        run.every((pattern, index) => fits(pattern, real[start + index]!)),
    )
    if (at < 0) return false
    from = at + run.length
  }
  return runs.length > 0
}
