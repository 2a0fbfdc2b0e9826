/** A file's lines without their comments and layout. It knows just enough of each language to tell strings from code. */
import { posix } from 'node:path'

export interface Line {
  /** Trimmed, and without comments. */
  code: string
  /** The same with the inside of each string blanked. */
  bare: string
  /** The same whatever a formatter does within the line. */
  plain: string
  /** Infinite for a line that begins inside a string. */
  indent: number
}

export const anyOf = (...forms: RegExp[]): RegExp => new RegExp(forms.map(({ source }) => source).join('|'), 'm')

// Each form also ends where its text does, so that no start is scanned twice.
const DOUBLE = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?/
const LONG_DOUBLE = /"[^"\\]*(?:\\[^][^"\\]*)*"?/
const SINGLE = /'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?/
const CHARACTER = /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/
const TRIPLE = /"""[^]*?(?:"""|(?![^]))|'''[^]*?(?:'''|(?![^]))/
const TEMPLATE = /`[^`\\]*(?:\\[^][^`\\]*)*`?/
const RAW = /`[^`]*`?/
const RUST_RAW = /\br(?<hashes>#{0,8})"[^]*?(?:"\k<hashes>|(?![^]))/
const PATTERN = /\/(?<=[(,=:!&|] ?\/)(?![*/])(?:\\.|\[[^\]\n]{0,80}\]|[^/\\\n[]){1,200}\//
const SLASHES = /\/\/ (?:Unordered o|O)utput:.*(?:\n[ \t]*\/\/.*)*|\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))/
const HASH = /(?<!\S)#(?!\[).*/
const RUBY_BLOCK = /^=begin[^]*?(?:^=end|(?![^]))/
const MARKUP = /<!--[^]*?(?:-->|(?![^]))/

const lexer = (...forms: RegExp[]): RegExp => new RegExp(anyOf(...forms), 'gm')

const LEXERS: [extensions: RegExp, lexer: RegExp][] = [
  [/^\.(?:[cm]?[jt]sx?|json[c5]?|vue|svelte)$/, lexer(SLASHES, DOUBLE, SINGLE, TEMPLATE, PATTERN)],
  [/^\.go$/, lexer(SLASHES, DOUBLE, CHARACTER, RAW)],
  [/^\.rs$/, lexer(SLASHES, RUST_RAW, LONG_DOUBLE, CHARACTER)],
  [/^\.(?:java|kts?|scala|cs|fs|swift|zig|d|[ch](?:pp|c|xx)?|mm?)$/, lexer(SLASHES, TRIPLE, DOUBLE, CHARACTER)],
  [/^\.(?:groovy|gradle|dart)$/, lexer(SLASHES, TRIPLE, DOUBLE, SINGLE)],
  [/^\.php$/, lexer(SLASHES, HASH, DOUBLE, SINGLE)],
  [/^\.(?:xml|\w+proj|props|runsettings)$/, lexer(MARKUP)],
]
const OTHER = lexer(HASH, RUBY_BLOCK, TRIPLE, DOUBLE, SINGLE)

const COMMENT = /^(?:\/[/*]|#|=begin|<!--)/
/** A comment that a tool obeys is code. */
const DIRECTIVE =
  /^\/\/ ?(?:go:build|\+build|(?:Unordered o|O)utput:)|@ts-(?:nocheck|ignore|expect-error)|lint-disable|\bno(?:qa|lint)\b|(?:type|pyright|mypy): ?ignore|rubocop:disable|bats (?:test|file)_tags/
const ANNOTATION = /^\/\*\*[^]*@test\b/

const NEXT_TEST = /(?=[xf]?(?:it|test|describe)[.(])(?<=[;{] ?)/
const DEEPEST = 20

const blanked = (text: string, sign: string): string => text.replaceAll(/[^\n]/g, sign)

/** In `bare`, this stands for each character of a string. */
export const IN_STRING = '\uE000'

export function linesOf(path: string, text: string): Line[] {
  const extension = posix.extname(path).toLowerCase()
  const forms = LEXERS.find(([extensions]) => extensions.test(extension))?.[1] ?? OTHER
  let code = ''
  let bare = ''
  let from = 0
  for (const { 0: token, index } of text.matchAll(forms)) {
    const between = text.slice(from, index)
    const [asCode, asBare] = formsOf(token)
    code += between + asCode
    bare += between + asBare
    from = index + token.length
  }
  const bareLines = (bare + text.slice(from)).split('\n')
  return (code + text.slice(from)).split('\n').flatMap((line, index) => statementsIn(line, bareLines[index]!))
}

/** Tests that share a line get one each, indented by the braces that are open. */
function statementsIn(code: string, bare: string): Line[] {
  let from = 0
  let depth = 0
  return bare.split(NEXT_TEST).flatMap(piece => {
    const indentation = ' '.repeat(from === 0 ? 0 : bare.search(/\S/) + Math.min(Math.max(depth, 0), DEEPEST))
    const line = lineOf(indentation + code.slice(from, from + piece.length), indentation + piece)
    from += piece.length
    depth += piece.split('{').length - piece.split('}').length
    return line ?? []
  })
}

function formsOf(token: string): [code: string, bare: string] {
  if (!COMMENT.test(token)) {
    const inside = blanked(token.slice(1, -1), IN_STRING)
    return [token, token.length < 2 ? token : token[0] + inside + token.at(-1)]
  }
  if (DIRECTIVE.test(token)) return [token, token]
  const left = ANNOTATION.test(token) ? `@Test${blanked(token.slice(token.search(/\n|$/)), ' ')}` : blanked(token, ' ')
  return [left, left]
}

function lineOf(code: string, bare: string): Line | undefined {
  const start = bare.search(/\S/)
  if (start === -1) return undefined
  const end = bare.trimEnd().length
  const plain = bare
    .replaceAll(/\uE000+|\s+/g, (run, at: number) => (run[0] === IN_STRING ? code.slice(at, at + run.length) : ''))
    .replaceAll(/\\?['"]/g, '"')
    .replace(/[;\\]$/, '')
  const indent = bare[start] === IN_STRING ? Infinity : start
  return { code: code.slice(start, end), bare: bare.slice(start, end), plain, indent }
}

/** The same wherever a formatter breaks the lines. */
export const streamOf = (lines: Line[]): string =>
  lines
    .map(({ plain }) => plain)
    .join('')
    .replaceAll(/\((\w+)\)=>/g, '$1=>')
    .replaceAll(/;|,(?=[)\]}]|$)/g, '')

/** What `after` has besides the lines of `before`, or undefined if one of those is gone or out of its order. */
export function additionsTo<T>(before: T[], after: T[], keyOf: (line: T) => string): T[] | undefined {
  let kept = 0
  const added = after.filter(line => {
    const isKept = kept < before.length && keyOf(before[kept]!) === keyOf(line)
    if (isKept) kept++
    return !isKept
  })
  return kept === before.length ? added : undefined
}
