/** The paths that a plan names. */
import type { Block, Document } from './blocks.ts'

const set = (words: string) => new Set(words.split(' '))

/** Without a folder, only these tell a file from `object.method`. */
const EXTENSIONS = set(
  'ts tsx mts cts js jsx mjs cjs json jsonc jsonl vue svelte astro html css scss less md mdx rst txt adoc tex ' +
    'py pyi ipynb rb erb go rs java kt kts scala swift dart c h cc cpp hpp mm cs csproj sln fs php ex exs erl hs clj lua zig gd tscn ' +
    'sh bash zsh ps1 bat sql prisma graphql proto yml yaml toml ini cfg conf xml plist gradle properties tf nix cmake lock ' +
    'csv tsv svg png jpg jpeg gif webp ico pdf',
)
const WHOLE_NAMES =
  /^(?:Makefile|Dockerfile|Gemfile|Rakefile|Procfile|Justfile|Jenkinsfile|LICENSE|CODEOWNERS|go\.(?:mod|sum)|\.env(?:\.\w+)?|\.\w+(?:rc|ignore|config|attributes))$/
/** Without an extension or a final slash, only these tell a folder from `and/or`, `text/html` or `origin/main`. */
const ROOTS = set(
  'src lib app apps packages pkg cmd internal crates test tests spec docs doc scripts bin config public assets ' +
    'components server client web frontend backend migrations examples tools vendor .github',
)
const NOT_FILES =
  /^(?:(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|ember|angular|alpine)\.js|(?:this|self|res|req|response|request|ctx|console|process)\.\w+)$/i
const ONLY_AN_ENDING = /^\*|^\.(?:d|test|spec|module|stories)\./
const HOST_NAME = /^(?:localhost|[\w.-]+\.(?:com|org|net|io|dev|cn|ai|app|co))\//i

const LONGEST_PATH = 300
const CODE_SPAN = /`([^`\n]+)`/g
const PATH = /^(?:[a-z]:)?[\p{L}\p{N}_./@*[\]()+$~ -]+$/iu
const PLACE = /(?::L?\d[\d:,~–-]*|#[\w-]+|::?[a-z_][\w.:]*(?:\(\))?)$/i
const PROSE_BREAK =
  /[^\p{L}\p{N}_./\\@:#~+{},*-]+|\*\*(?![/*])|(?<=\.[a-z]{1,8}|[a-z]\/(?=\p{sc=Han}{1,20}(?![\p{L}\d_-]{0,40}[./])))(?=\p{sc=Han})/u

function cleaned(word: string): string {
  return word
    .replaceAll('\\', '/')
    .replace(/^@(?=.*\.\w+$)/, '')
    .replace(PLACE, '')
    .replace(/^\.\//, '')
}

function isFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1)
  if (WHOLE_NAMES.test(name)) return true
  const extension = /.\.([a-z][a-z\d]{0,9})$/i.exec(name)?.[1]?.toLowerCase()
  if (extension === undefined) return false
  if (name === path) return EXTENSIONS.has(extension) && !NOT_FILES.test(name) && !ONLY_AN_ENDING.test(name)
  // "Node.js/Next.js" and "a.ts/b.ts" are alternatives, not a path.
  return (
    !path
      .split('/')
      .slice(0, -1)
      .some(folder => isFile(folder) || NOT_FILES.test(folder)) &&
    (EXTENSIONS.has(extension) || ROOTS.has(path.split('/', 1)[0]!))
  )
}

/** `locale/{en,zh}.json` names two files. */
function expanded(word: string): string[] {
  const [, before, choices, after] = /^([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)$/.exec(word) ?? []
  return choices === undefined ? word.split(',') : choices.split(',').map(choice => before + choice.trim() + after)
}

function inCodeSpan(span: string): string[] {
  const [first = '', ...rest] = span.trim().split(/(?<!,)\s+/)
  if (rest.length === 0) return [first]
  // With spaces it is a command, unless it starts as a path does.
  if (first.startsWith('./') || rest.some(word => word.startsWith('-'))) return []
  if (isFile(cleaned(first.replace(/:$/, '')))) return [first.replace(/:$/, '')]
  return first.includes('/') && isFile(span) ? [span] : []
}

function inProse(text: string): string[] {
  return (
    text
      .replace(/\.\w+\(/g, '( ')
      .split(PROSE_BREAK)
      .filter(word => word.length <= LONGEST_PATH && /[./\\]|file$/.test(word))
      // Chinese is written against a path with no space between.
      .map(word =>
        word
          .replace(/^[\p{sc=Han}:*_]*\p{sc=Han}[:*]*(?=[\w.])|^\*(?=\w)/u, '')
          .replace(/(?<![/*])[.,:*]+$|(?<=\/)[.,:]+$/, ''),
      )
      .flatMap(word => (word.includes('/') && word.split('/').every(isFile) ? word.split('/') : word))
  )
}

/** Of code, only the fence's own title and lines that hold nothing but a file, as in a tree or a leading comment. */
function inCode({ info, text }: Block): string[] {
  const lines = text.split('\n').flatMap(line => {
    const [, name] =
      /^(?:[\s│├└─|`+-]*[─-] |\s*(?:\/\/|#) (?:File: )?|\s*(?=\S+\/))([^\s'"]+)(?:\s+(?:#|\/\/|←|<-|—).*)?$/.exec(
        line.slice(0, LONGEST_PATH).trimEnd(),
      ) ?? []
    return name !== undefined && !name.startsWith('./') ? name : []
  })
  return [...info.split(/[\s:="]+/), ...lines].filter(word => word.length <= LONGEST_PATH && isFile(word))
}

function* mentionsIn(block: Block): Generator<{ word: string; quoted: boolean }> {
  if (block.kind === 'code') {
    for (const word of inCode(block)) yield { word, quoted: true }
    return
  }
  for (const [index, piece] of block.text.split(CODE_SPAN).entries()) {
    const quoted = index % 2 === 1
    if (quoted && piece.length > LONGEST_PATH) continue
    const words = quoted ? inCodeSpan(piece) : inProse(piece.replace(/:\/\/[!-'*-~]*/g, ': '))
    for (const word of words.flatMap(expanded)) yield { word, quoted }
  }
}

/** In order of first mention, as written but for `./`, backslashes and a place such as `:42`. */
export function filesOf({ blocks }: Document): string[] {
  const mentions = blocks
    .flatMap(block => [...mentionsIn(block)])
    .map(({ word, quoted }) => ({ path: cleaned(word), quoted }))
    .filter(({ path }) => PATH.test(path) && /\p{L}/u.test(path) && !path.includes('//') && !HOST_NAME.test(path))
  const files = new Set(mentions.map(({ path }) => path).filter(isFile))
  const folders = new Set([...files].flatMap(path => path.split('/').slice(0, -1)))
  const isFolder = (path: string, quoted: boolean) => {
    const [first = '', ...rest] = path.split('/')
    if (rest.length === 0 || first === '' || first.startsWith('@')) return false
    if (path.includes('+') || /^[a-z]:\/$/i.test(path)) return false
    if (path.endsWith('/') && quoted) return true
    return quoted
      ? ROOTS.has(first) || folders.has(first)
      : first === 'src' || (ROOTS.has(first) && !ROOTS.has(rest[0]!) && (folders.has(first) || path.endsWith('/')))
  }
  return [
    ...new Set(
      mentions.filter(({ path, quoted }) => files.has(path) || isFolder(path, quoted)).map(({ path }) => path),
    ),
  ]
}
