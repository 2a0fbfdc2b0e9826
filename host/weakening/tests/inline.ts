/** The tests that stand inside a source file, apart from the code that they test. */
import { IN_STRING, type Line, linesOf } from '../source.ts'

const ALWAYS = /\.(?:rs|zig|d)$/
const SCRIPT = /\.[cm]?[jt]sx?$/
const OPENS_TESTS =
  /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*\w*test(?:_case)?\b)|^test\b[^=(]*\{|^unittest\b|^if ?\(import\.meta\.vitest\b/
const ATTRIBUTE = /^#\[.*\]$/

/** Whether the check is set up to look for tests in Python's docstrings, and in JavaScript's sources. */
export interface InlineTests {
  doctests: boolean
  inSource: boolean
}

export const mayHoldTests = (path: string, { doctests, inSource }: InlineTests): boolean =>
  ALWAYS.test(path) || (doctests && path.endsWith('.py')) || (inSource && SCRIPT.test(path))

const count = (text: string, sign: string): number => text.split(sign).length - 1

export function inlineTestsOf(path: string, text: string): Line[] {
  if (path.endsWith('.py')) return linesOf(path, text.match(/^ *>>> .*(?:\n *(?!"""|''')\S.*)*/gm)?.join('\n') ?? '')
  const tests: Line[] = []
  let attributes: Line[] = []
  let depth: number | undefined
  for (const line of linesOf(path, text)) {
    if (depth === undefined && !OPENS_TESTS.test(line.bare)) {
      if (ATTRIBUTE.test(line.bare)) attributes.push(line)
      else attributes = []
      continue
    }
    tests.push(...attributes.splice(0), line)
    depth = (depth ?? 0) + count(line.bare, '{') - count(line.bare, '}')
    if (depth <= 0 && /[};]$/.test(line.bare)) depth = undefined
  }
  return [...documentedIn(text), ...tests]
}

/** Rust runs the examples in its documentation. */
function documentedIn(text: string): Line[] {
  let isInExample = false
  return (text.match(/^[ \t]*\/\/[/!].*/gm) ?? []).flatMap(comment => {
    const code = comment.trim().slice(3).trim()
    const isFence = code.startsWith('```')
    if (isFence) isInExample = !isInExample
    return isInExample ? { code, bare: IN_STRING, plain: code.replaceAll(' ', ''), indent: 0 } : []
  })
}
