/**
 * Turns a typed command into a script that fails if any of its commands does. Pure.
 *
 * `set -e` cannot do that: it overlooks `! a`, `a && b`, and everything inside `( … ) && c`. So the text is parsed, and
 * guards are put between its words, which stay as they are and on their lines.
 */
import { type CommandNode, parse, type Pipeline, type SyntaxNode } from 'unbash'

export type Dialect = 'bash' | 'powershell'

export function strictScript(command: string, dialect: Dialect): string {
  const text = command.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n')
  return dialect === 'bash' ? forBash(text) : forPowerShell(text)
}

/** A script of several lines prints this, and a line's number, as it stops at that line. */
const FAILED_LINE = 'great-plan: failed at line '
const FAILED_LINES = new RegExp(`\\r?\\n${FAILED_LINE}(\\d+)\\r?\\n`, 'g')

/** Takes what the script itself said out of one of its streams. */
export function takeFailedLine(printed: string): { text: string; line?: number } {
  let line: number | undefined
  const text = printed.replaceAll(FAILED_LINES, (_, number: string) => {
    line = Number(number)
    return ''
  })
  return { text, line }
}

const lineAt = (text: string, at: number): number => text.slice(0, at).split('\n').length

/** How a failure ends what encloses it. Null where a failure is only an answer, as in a condition. */
type Stop = 'exit' | 'return' | null

interface Place {
  stop: Stop
  /** A failure here may lead to a pass, as after `!` or `if`. It is how a pipe's broken source stops the script. */
  inverted?: Stop
}

const NOT_FOUND = 1
const SIGPIPE = 141
const SEARCHES = /^(?:[ef]?grep|rg|git grep)\s/
const NEVER_ENDS =
  /^(?:yes(?:\s|$)|while (?:true|:)[\s;])|\b(?:tail|logs|journalctl)\s(?:.*\s)?(?:-[a-z\d]*[fF]|--follow)\b|^(?!head|dd).*\/dev\/(?:u?random|zero)\b/
const TESTS_STATUS = /^(?:test|\[\[?) "?\$\?/

/** A reader that leaves early would kill its writer, whose own result is then never known. So the rest is read. */
const BASH_PRELUDE = 'set -o pipefail; __drain() { local status=$?; command -p cat >/dev/null; return $status; }; '

/** A subshell's failure may yet be handled, so only the script's own shell names a line. */
const BASH_STOP = `__stop() { local status=$?; ((BASH_SUBSHELL)) || printf '\\n${FAILED_LINE}%s\\n' $1 >&2; exit $status; }; `

function forBash(text: string): string {
  const script = parse(text)
  // Bash words the syntax error. If it finds none, its own strictness is the best that is left.
  if (script.errors?.length) return `set -eo pipefail; ${text}`

  const insertions: { at: number; words: string }[] = []
  const insert = (at: number, words: string): void => void insertions.push({ at, words })
  const sourceOf = ({ pos, end }: SyntaxNode): string => text.slice(pos, end)
  const hasLines = text.trim().includes('\n')
  const stopAt = ({ pos }: SyntaxNode, stop: Stop): string | null =>
    stop === 'exit' && hasLines ? `__stop ${lineAt(text, pos)}` : stop

  function enclose(node: SyntaxNode, before: string, after: string, place: Place): void {
    insert(node.pos, before)
    visit(node, place)
    insert(node.end, after)
  }

  function visitPipe({ commands, prefixes, end }: Pipeline, place: Place): void {
    const isNegated = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1
    const inverted = isNegated ? (place.stop ?? place.inverted) : place.inverted
    if (commands.length === 0) return
    if (commands.length === 1) return visit(commands[0]!, isNegated ? { stop: null, inverted } : place)

    const endless = commands.findIndex(command => NEVER_ENDS.test(sourceOf(command)))
    const isCutOff = (index: number): boolean => endless !== -1 && index >= endless
    if (inverted) insert(commands[0]!.pos, '{ ')
    for (const [index, command] of commands.entries()) {
      const isLast = index === commands.length - 1
      const afterwards = [
        index > 0 && !isCutOff(index - 1) && '; __drain',
        !isLast && isCutOff(index) && tolerating(SIGPIPE),
        !isLast && inverted && SEARCHES.test(sourceOf(command)) && tolerating(NOT_FOUND),
      ].filter(Boolean)
      const inner = { stop: isNegated ? null : place.stop }
      if (afterwards.length === 0) visit(command, inner)
      else enclose(command, '{ ', `${afterwards.join('')}; }`, inner)
    }
    if (inverted) insert(end, `; ${stopOnBrokenSource(commands, inverted)}; }`)
  }

  function visit(node: SyntaxNode, place: Place): void {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        // Only an escaped backtick gives a script a text of its own, to which its positions refer.
        if ('source' in node && node.source !== undefined) return
        for (const [index, { command, background }] of node.commands.entries()) {
          const next = node.commands[index + 1]
          visit(command, place)
          const isHandled = next !== undefined && TESTS_STATUS.test(sourceOf(next))
          if (place.stop && !background && !isHandled) insert(command.end, ` || ${stopAt(command, place.stop)}`)
        }
        return
      case 'AndOr':
        for (const [index, command] of node.commands.entries()) {
          // A failure in a block that `||` follows must end only that block.
          const isCaught = place.stop && isBlock(command) && node.operators.includes('||', index)
          if (isCaught) enclose(command, '{ __block() { ', '; }; __block "$@"; }', { stop: 'return' })
          else visit(command, place)
        }
        return
      case 'Pipeline':
        return visitPipe(node, place)
      case 'Function':
        return visit(node.body, { stop: 'return' })
      case 'If':
      case 'Elif':
      case 'While':
        // A loop may wait for its condition's source to come up.
        visit(node.clause, { stop: null, inverted: node.type === 'While' ? null : place.stop })
        for (const child of childrenOf(node)) if (child !== node.clause) visit(child, place)
        return
      case 'CommandExpansion':
      case 'ProcessSubstitution':
      case 'ArithmeticCommandExpansion':
        // What it prints is a value, and stopping early would leave a part of that out.
        return node.script && visit(node.script, { stop: null })
      default:
        for (const child of childrenOf(node)) visit(child, place)
    }
  }

  visit(script, { stop: 'exit' })
  const ordered = insertions.toSorted((a, b) => a.at - b.at)
  const pieces = ordered.map(({ at, words }, index) => text.slice(ordered[index - 1]?.at ?? 0, at) + words)
  return BASH_PRELUDE + (hasLines ? BASH_STOP : '') + pieces.join('') + text.slice(ordered.at(-1)?.at ?? 0)
}

const tolerating = (status: number): string => ` || (status=$?; exit $((status == ${status} ? 0 : status)))`

/** Follows a pipe, and leaves the status of its last command. */
function stopOnBrokenSource(commands: readonly CommandNode[], stop: Stop): string {
  const sources = commands.slice(0, -1).map((_, index) => `(exit \${__pipe[${index}]}) || ${stop}; `)
  return `__pipe=("\${PIPESTATUS[@]}"); ${sources.join('')}(exit \${__pipe[${sources.length}]})`
}

/** The parser fills these fields only when they are read, so `Object.values` misses them. */
const LAZY_FIELDS = ['parts', 'value', 'elements', 'expression']

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const fields = [...Object.values(node), ...LAZY_FIELDS.map(name => Reflect.get(node, name))]
  return [...new Set(fields.flat())].filter(field => typeof field?.type === 'string')
}

function isBlock(node: SyntaxNode): boolean {
  if (node.type === 'Redirected') return isBlock(node.command)
  return ['BraceGroup', 'If', 'For', 'ArithmeticFor', 'While', 'Case'].includes(node.type)
}

/** Here-strings, strings, escapes and comments, in which no sign means anything. */
const POWERSHELL_TEXT = /@(["'])\n[^]*?\n\1@|"(?:`[^]|[^"`])*"|'[^']*'|`[^]|<#[^]*?#>|(?<![^\s;])#.*/g
/** A line break ends no statement after an operator, or before what continues a block or a pipe. */
const POWERSHELL_SIGNS =
  /[({[]|[)}\]]|;|&&|\|\||(?<!(?:[|,=]|&&|\s\+|\s-(?:and|or))\s*)\n(?!\s*(?:[|{]|(?:else|elseif|catch|finally)\b|(?:while|until)\b[^{\n]*$(?!\s*\{)))/gim
/** PowerShell would exit with 1 for a command that it cannot find, where other shells say 127. */
const POWERSHELL_MISSING = '$Error[0].Exception -is [Management.Automation.CommandNotFoundException]'
const POWERSHELL_EXIT = `exit $(if ($LASTEXITCODE) { $LASTEXITCODE } elseif (${POWERSHELL_MISSING}) { 127 } else { 1 })`

/** Neither a condition's exit code nor a handled one may count against the next statement or the enclosing one. */
const POWERSHELL_RESET = '$global:LASTEXITCODE = 0'

/** A piece of the typed text, and where in that it begins. */
interface Piece {
  text: string
  at: number
}

const withoutText = (text: string): string =>
  text.replace(POWERSHELL_TEXT, found => (/^<?#/.test(found) ? ' ' : '_').repeat(found.length))

/** Cuts at those of `signs` that are outside all brackets. */
function splitPowerShell({ text, at }: Piece, signs: string[]): Piece[] {
  const bare = withoutText(text)
  const pieces: Piece[] = []
  let depth = 0
  let from = 0
  for (const { 0: sign, index } of [...bare.matchAll(POWERSHELL_SIGNS), { 0: '', index: text.length }]) {
    if (/[({[]/.test(sign)) depth++
    else if (/[)}\]]/.test(sign)) depth--
    else if (sign === '' || (depth === 0 && signs.includes(sign))) {
      const code = bare.slice(from, index)
      const start = index - code.trimStart().length
      if (code.trim()) pieces.push({ text: text.slice(start, from + code.trimEnd().length), at: at + start })
      from = index + sign.length
    }
  }
  return pieces
}

/** What a statement holds, if it is one group in parentheses. */
function insideGroup({ text, at }: Piece): Piece | undefined {
  const inside = /^\(([^]*)\)$/.exec(text)?.[1]
  if (inside === undefined) return undefined
  // In "(a) -eq (b)" the outer parentheses are no pair, and a sign after the first is outside all brackets.
  const isGroup = splitPowerShell({ text: `(${inside.replaceAll(')', ');')})`, at }, [';']).length === 1
  return isGroup ? { text: inside, at: at + 1 } : undefined
}

/** Rewrites what is in the braces of a branch, a loop, or a `try` that catches nothing. */
function mapBlocks({ text, at }: Piece, rewrite: (block: Piece) => string): string {
  const bare = withoutText(text)
  if (!/^(?:(?:if|for|foreach|while)\s*\(|do\s*\{|try\s*\{(?![^]*\}\s*catch\b))/i.test(bare)) return text
  let rewritten = ''
  let depth = 0
  let from = 0
  for (const { 0: sign, index } of bare.matchAll(/[(){}[\]]/g)) {
    depth += '({['.includes(sign) ? 1 : -1
    if (sign === '{' && depth === 1) {
      rewritten += text.slice(from, index + 1)
      from = index + 1
    } else if (sign === '}' && depth === 0) {
      rewritten += rewrite({ text: text.slice(from, index), at: at + from })
      from = index
    }
  }
  return rewritten + text.slice(from)
}

const hasFallback = (statement: Piece): boolean => splitPowerShell(statement, ['||']).length > 1

/** `&&` and a group in parentheses are taken apart too: version 5.1 has no `&&`, and no version has subshells. */
function forPowerShell(text: string): string {
  const hasLines = text.trim().includes('\n')

  function guard(statement: Piece): string {
    const inside = insideGroup(statement)
    if (inside) return `Push-Location\n${guardAll(inside)}Pop-Location\n`
    // `Test-Path` only prints its answer, where `test` fails.
    const code = /^Test-Path\s[^|>]*$/i.test(withoutText(statement.text))
      ? `if ((${statement.text}) -contains $false) { $global:LASTEXITCODE = 1 }`
      : mapBlocks(statement, guardAll)
    // `$?` speaks for cmdlets, and the exit code for a program that is not the last of its pipe. After `||` that code
    // may be of the failure that was handled.
    const failed = hasFallback(statement) ? '-not $?' : '-not $? -or $LASTEXITCODE'
    const naming = hasLines ? `Write-Host "\`n${FAILED_LINE}${lineAt(text, statement.at)}"; ` : ''
    return `${POWERSHELL_RESET}\n${code}\nif (${failed}) { ${naming}${POWERSHELL_EXIT} }; ${POWERSHELL_RESET}\n`
  }

  const guardAll = (piece: Piece): string =>
    splitPowerShell(piece, ['\n', ';'])
      .flatMap(line => (hasFallback(line) ? line : splitPowerShell(line, ['&&'])))
      .map(guard)
      .join('')

  return guardAll({ text, at: 0 })
}
