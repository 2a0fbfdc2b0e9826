/** A check is typed and stored as one text, in which a line that holds only `---` divides separate commands. */

const DIVIDER = /(?<divider>^[^\S\n]*---[^\S\n]*$)/

/** In these a `---` is the command's own text. A quote that is never closed is none of them. */
const LITERAL_TEXT = [
  /(?<!<)<<-?[ \t]*["'\\]?(?<end>[\w.-]+).*\n[^]*?^\t*\k<end>$/, // A here-document.
  /@(?<quote>["'])\n[^]*?\n\k<quote>@/, // PowerShell's here-string.
  /(?<![^\s;])#.*/, // A comment, whose apostrophes open nothing.
  /\\./,
  /'[^']*'/,
  /"(?:\\[^]|[^"\\])*"/,
]

const TOKENS = new RegExp([DIVIDER, ...LITERAL_TEXT].map(({ source }) => source).join('|'), 'gm')

const tidy = (parts: readonly string[]): string[] => parts.map(part => part.trim()).filter(Boolean)

/** The commands of a check, in order. None of them is empty. */
export function splitChecks(text: string): string[] {
  const lines = text.replaceAll(/\r\n?/g, '\n')
  const parts: string[] = []
  let from = 0
  for (const { 0: token, index, groups } of lines.matchAll(TOKENS)) {
    if (groups?.divider === undefined) continue
    parts.push(lines.slice(from, index))
    from = index + token.length
  }
  return tidy([...parts, lines.slice(from)])
}

export const joinChecks = (parts: readonly string[]): string => tidy(parts).join('\n---\n')
