/** What may change the shell for the commands after it, or end it. */
const HAS_EFFECTS = /[;&|=]|^(?:cd|pushd|popd|export|unset|set|shopt|umask|trap|eval|exec|exit|source|\.)(?:\s|$)/

/** One check of several, each on its own lines. A subshell keeps one's `cd` or `exit` from reaching the next. */
export function allOf(checks: string[]): string {
  const distinct = [...new Set(checks.map(check => check.trim()).filter(Boolean))]
  if (distinct.length === 1) return distinct[0]!
  const enclosed = distinct.map(check => {
    if (/[\n#]|\\$/.test(check)) return `(\n${check}\n)`
    return HAS_EFFECTS.test(check) ? `( ${check} )` : check
  })
  return enclosed.join('\n')
}
