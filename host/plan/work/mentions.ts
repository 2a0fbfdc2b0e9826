/** This file tells whether a plan's text names a real file, whatever its extension. */
import { posix } from 'node:path'

const WORDS = /[a-z\d]+/g

/**
 * Text that ends like this makes the match the end of a longer name, or puts it in a folder that the file is not in.
 */
const LONGER_BEFORE = /(?:[a-z\d_-]\.?|[\p{L}\p{N}_\])-]\/|(?:^|[\s`/])\.)$/u
/** Chinese is written against a name with no space between, so only in a code span does it make the name longer. */
const LONGER_IN_SPAN = /[\p{L}\p{N}]$/u
const LONGER_AFTER = /^(?:[a-z\d_/]|[.-][a-z\d])/

export const folded = (text: string): string => text.normalize().toLowerCase().replaceAll('\\', '/')

function* endsOf(name: string, text: string): Generator<number> {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) yield at + name.length
}

/**
 * A file is named by its whole path or by the end of it. A bare word such as `build` counts only in a code span of its
 * own, or in capitals. Paths are relative to `directory`.
 */
export function mentionsIn(plan: string, directory: string): (path: string) => boolean {
  // Markdown's escapes and emphasis are no part of a name.
  const text = folded(plan.replace(/\\(?=[_*[\]()])/g, '').replace(/(?<!\w)_+([^\s_]+)_+(?!\w)/g, '$& $1'))
  const words = new Set(text.match(WORDS))
  const capitals = new Set(plan.match(/\b[A-Z][A-Z\d_-]+\b/g))

  return path => {
    const segments = posix.resolve('/', folded(directory), folded(path)).split('/').filter(Boolean)
    const name = segments.at(-1) ?? ''
    // This quick test spares most files of a huge change the search.
    if (name === '' || name.match(WORDS)?.some(word => !words.has(word))) return false
    const tails = segments.map((_, index) => segments.slice(index).join('/'))
    const isBareWord = !name.includes('.') && !capitals.has(posix.basename(path))

    return [...endsOf(name, text)].some(end => {
      const written = tails.find(tail => text.endsWith(tail, end))!
      const start = end - written.length
      const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2)]
      const endsSpan = after.startsWith('`')
      if (LONGER_BEFORE.test(before) || LONGER_AFTER.test(after)) return false
      if (endsSpan && LONGER_IN_SPAN.test(before)) return false
      return !isBareWord || written !== name || (endsSpan && before.endsWith('`')) || before.endsWith('./')
    })
  }
}
