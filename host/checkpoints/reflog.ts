/** Tells from HEAD's reflog which commits were made in a checkout. */

/** One move of HEAD. `message` is git's own, such as `commit (amend): Fix it`. */
export interface Move {
  to: string
  message: string
}

/** What leads up to `old`, and not to `next`, has been written anew or given up. */
export interface Rewrite {
  old: string[]
  next: string
}

const MAKES = [
  /^(?:commit(?: \([\w-]+\))?|revert|am):/,
  /^cherry-pick:(?! fast-forward$)/,
  /^(?:merge|pull)\b.*: Merge made by /,
  /^(?:rebase|pull)\b.*? \((?:pick|reword|edit|squash|fixup|merge|continue)\):/,
]
const REBASE = { start: /^(?:rebase|pull)\b.*? \(start\):/, end: /^(?:rebase|pull)\b.*? \((?:finish|abort)\):/ }

/** Each line is `<old id> <new id> <who and when>`, a tab and the message. */
export function movesIn(reflog: Buffer): Move[] {
  const lines = reflog.toString().matchAll(/(?:^|\n)[\da-f]+ ([\da-f]+) [^\t\n]*\t?([^\n]*)/g)
  return Array.from(lines, ([, to, message]) => ({ to: to!, message: message! }))
}

/** `from` is where HEAD was before the first of these moves. */
export function workIn(moves: Move[], from: string | null): { made: string[]; rewrites: Rewrite[] } {
  const made: string[] = []
  const rewrites: Rewrite[] = []
  let at = from
  let rebasing: string[] = []
  for (const { to, message } of moves) {
    if (MAKES.some(pattern => pattern.test(message))) made.push(to)
    if (REBASE.start.test(message)) rebasing = []
    if (at) rebasing.push(at)
    if (at && message.startsWith('commit (amend):')) rewrites.push({ old: [at], next: to })
    if (REBASE.end.test(message)) rewrites.push({ old: [...rebasing], next: to })
    at = to
  }
  return { made: [...new Set(made)], rewrites }
}
