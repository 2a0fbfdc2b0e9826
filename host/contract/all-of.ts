/** One command that fails if any of these does. A subshell keeps one's `cd`, `;` or comment from reaching the next. */
export function allOf(checks: string[]): string {
  const distinct = [...new Set(checks.map(check => check.trim()).filter(Boolean))]
  if (distinct.length === 1) return distinct[0]!
  const enclosed = distinct.map(check => {
    if (/[\n#]/.test(check)) return `(\n${check}\n)`
    return /[;&|]|^(?:cd|export|source|\.) /.test(check) ? `( ${check} )` : check
  })
  return enclosed.join(' && ')
}
