/** What a plan gives as a check. It is only a proposal, and runs once a request names it. */
import { joinChecks, splitChecks } from './check-text.ts'
import { countChars, LIMITS } from './limits.ts'

/** Why a command of the plan's is not filled in. All of these go by its words, so the user may know better. */
export type LeftOffReason =
  | 'changes-files'
  | 'publishes'
  | 'deletes'
  | 'needs-root'
  /** It is a server or a watcher, or waits for a person. */
  | 'never-ends'
  /** It reaches another machine, or a server that someone must have started. */
  | 'needs-server'
  | 'placeholder'
  | 'unset-variable'
  /** It goes to a folder by a path that holds only on its author's machine. */
  | 'foreign-folder'
  /** It is a search that should find nothing, and such a search fails when all is well. */
  | 'finds-nothing'
  | 'meant-to-fail'
  | 'hides-failure'
  /** It passes whatever the files hold, as `git status` does. */
  | 'checks-nothing'
  /** The plan calls it manual or optional, or says not to run it. */
  | 'not-to-run'
  /** It stands beside a check, but the plan does not say that it is one. */
  | 'unlabelled'
  | 'not-a-command'
  | 'too-long'

export interface LeftOff {
  command: string
  reason: LeftOffReason
  /** For a line of a code block, these are the nearest lines of that block that were filled in. */
  follows?: string
  precedes?: string
}

export interface CheckProposal {
  /** The commands that are filled in. `splitChecks` takes the separate ones apart. */
  check?: string
  leftOff?: LeftOff[]
}

/** Where `lines` start in `text` as whole lines, or -1. */
const placeOf = (lines: string, text: string) => `\n${text}\n`.indexOf(`\n${lines}\n`)

/** Those that `check` does not hold. */
export const stillLeftOff = (leftOff: LeftOff[], check: string): LeftOff[] =>
  leftOff.filter(({ command }) => placeOf(command, check) < 0)

/** Puts a command back where the plan had it, since it may share a shell with its neighbours. */
export function withLeftOff(check: string, { command, follows, precedes }: LeftOff): string {
  const parts = splitChecks(check)
  const holding = (lines?: string) => (lines ? parts.findIndex(part => placeOf(lines, part) >= 0) : -1)
  const [before, after] = [holding(precedes), holding(follows)]
  if (before >= 0) {
    const part = parts[before]!
    const at = placeOf(precedes!, part)
    parts[before] = `${part.slice(0, at)}${command}\n${part.slice(at)}`
  } else if (after >= 0) parts[after] += `\n${command}`
  else parts.push(command)
  return joinChecks(parts)
}

/** One check of several. Each command stays separate, and runs once. */
export const allOf = (checks: string[]): string => joinChecks([...new Set(checks.flatMap(splitChecks))])

const DIVIDER_CHARS = joinChecks(['a', 'b']).length - 2

/** One proposal of several. What would make the check too long to start with is left off. */
export function merged(proposals: CheckProposal[]): CheckProposal {
  const reasoned = proposals.flatMap(({ leftOff = [] }) => leftOff)
  const parts: string[] = []
  let room = LIMITS.checkChars + DIVIDER_CHARS
  for (const part of new Set(proposals.flatMap(({ check = '' }) => splitChecks(check)))) {
    const needed = countChars(part) + DIVIDER_CHARS
    if (needed > room) reasoned.push({ command: part, reason: 'too-long' })
    else {
      parts.push(part)
      room -= needed
    }
  }
  const check = joinChecks(parts)
  const leftOff = stillLeftOff([...new Map(reasoned.map(entry => [entry.command, entry])).values()], check)
  return { ...(check && { check }), ...(leftOff.length > 0 && { leftOff }) }
}
