/** Takes shell text apart as far as a plan needs it: into whole commands, and those into the programs that they run. */

const HERE_DOCUMENT = /(?<!<)<<(?!<)-?[ \t]*["'\\]?([\w.-]+)/
const HERE_BODY = /(?<!<)<<(?!<)-?[ \t]*["'\\]?([\w.-]+)["']?(.*)\n[^]*?^\t*\1$/gm
const QUOTED = /"(?:\\[^]|[^"\\])*"|'[^']*'|\\./g

/** The same length, with nothing inside quotes or a here-document that could be taken for the shell's own signs. */
export const masked = (command: string): string =>
  command
    .replace(HERE_BODY, (whole, _end, rest: string) => rest.padEnd(whole.length, ' '))
    .replace(QUOTED, quoted => '_'.repeat(quoted.length))

const KEYWORDS = /^(?:(?:if|then|else|elif|do|while|until|!|\w+\(\))\s+|[({]\s*)+|\s*[)}]+$/g
const RUNS_NOTHING = /^(?:$|(?:for|case|fi|done|esac|then|else|do)(?:\s|$))/

/** The simple commands of a masked command, without the loops, branches and groups around them. */
export const simplesOf = (bare: string): string[] =>
  bare
    .split(/&&|[|;\n]/)
    .map(part => part.trim().replace(KEYWORDS, ''))
    .filter(simple => !RUNS_NOTHING.test(simple))

const OPENS = /(?<=^|[;&|({]|\b(?:then|do|else) )\s{0,40}(?:if|for|while|until|case) (?!\(.*\{)|[({](?=\s*$)/g
const CLOSES = /(?<=^|[;&])\s{0,40}(?:fi|done|esac)\b|^\s*[)}]/g
const QUOTE_OR_COMMENT = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|(?<quote>["']).*|(?<![^\s;])(?<comment>#.*)/g

/** Reads one line, which may begin inside a `quote` that an earlier one opened. */
function scan(line: string, quote: string): { code: string; bare: string; comment: string; quote: string } {
  const found = { comment: '', quote: '' }
  const bare = (quote + line).replace(QUOTE_OR_COMMENT, (token, opened = '', comment = '') => {
    Object.assign(found, { quote: opened, comment })
    return comment ? '' : '_'.repeat(token.length)
  })
  const code = line.slice(0, line.length - found.comment.length)
  return { ...found, code: code.trimEnd(), bare: bare.trimEnd() }
}

export interface Written {
  /** It has several lines if it is a loop, a branch or a here-document. */
  command: string
  /** The comments above it and beside it, and those below it that say what to expect. */
  comments: string
}

const SAYS_OUTCOME = /^#\W*(?:expect|should|must|prints?|output|预期|預期|期望|应)|^#\s*(?:=>|->|→)/i

/** The commands of a script, as written but for their comments. A line that ends in a backslash is joined to the next. */
export function commandsOf(lines: string[]): Written[] {
  const commands: Written[] = []
  let [command, comments, quote, depth] = ['', '', '', 0]
  let hereEnd: string | undefined
  let isJoined = false
  let isRightAfter = false
  for (const [index, source] of lines.entries()) {
    const line = source.trimEnd()
    let goesOn = false
    if (hereEnd === undefined) {
      const read = scan(command === '' || isJoined ? line.trimStart() : line, quote)
      if (read.code === '' && !quote) {
        const isLast = (lines[index + 1] ?? '').trim() === ''
        if (isRightAfter && (isLast || SAYS_OUTCOME.test(read.comment)))
          commands.at(-1)!.comments += `\n${read.comment}`
        else comments += `\n${read.comment}`
        isRightAfter &&= read.comment !== ''
        continue
      }
      quote = read.quote
      comments += `\n${read.comment}`
      depth += (read.bare.match(OPENS)?.length ?? 0) - (read.bare.match(CLOSES)?.length ?? 0)
      hereEnd = read.bare.includes('<<') ? HERE_DOCUMENT.exec(read.code)?.[1] : undefined
      isJoined = read.bare.endsWith('\\')
      goesOn = isJoined || /(?:&&|\|)$/.test(read.bare)
      command += isJoined ? read.code.slice(0, -1) : `${read.code}\n`
    } else {
      command += `${line}\n`
      if (line.trim() === hereEnd) hereEnd = undefined
    }
    isRightAfter = !goesOn && !quote && depth <= 0 && hereEnd === undefined
    if (!isRightAfter) continue
    commands.push({ command: command.trim(), comments })
    ;[command, comments, depth] = ['', '', 0]
  }
  return command.trim() ? [...commands, { command: command.trim(), comments }] : commands
}

/** Whether a quote, a loop or a here-document is left open, or the command breaks off. */
export function isUnfinished(command: string): boolean {
  const bare = masked(command)
  const count = (sign: RegExp) => bare.split('\n').flatMap(line => line.match(sign) ?? []).length
  return /["']|(?<!<)<<(?!<)|(?:&&|[|\\])$/.test(bare) || count(OPENS) > count(CLOSES)
}
