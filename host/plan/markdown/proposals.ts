/** Decides which of the commands that stand together in a plan are filled in, and which are left off in view. */
import type { CheckProposal, LeftOff, LeftOffReason } from '../../contract/check-proposal.ts'
import { reasonAgainst, sortOf, startsInBackground, variablesSetBy } from './commands.ts'
import type { Sort } from './programs.ts'
import { objectionIn } from './remarks.ts'
import type { Written } from './shell-text.ts'

const KNOWN: Sort[] = ['checks', 'runs', 'shows', 'prepares']

/** How surely the plan offers some text as a check, and so how much like a command that text must be. */
const OFFERED = {
  /** It is all that a label such as "Check:" holds. */
  named: [...KNOWN, 'tool', 'words', 'word', 'text'],
  /** It stands by itself in a section about checking. */
  listed: [...KNOWN, 'tool', 'words'],
  /** A sentence under a label says to run it, or that it passes. */
  urged: [...KNOWN, 'tool'],
  labelled: KNOWN,
  /** There is no label, only an order to run it. */
  told: ['checks', 'prepares'],
  mentioned: [],
} satisfies Record<string, Sort[]>
export type Offer = keyof typeof OFFERED

/** What the lines around some commands say of them. */
export interface Setting {
  offer: Offer
  /** What introduces them, and what is expected of them. */
  remarks: string
  /** The sentence after them. */
  outcome?: string
}

interface Line {
  command: string
  sort: Sort
  /** Absent if it is filled in. */
  reason?: LeftOffReason
}

function judged(written: Written[], { offer, remarks, outcome = '' }: Setting): Line[] {
  const offered: Sort[] = OFFERED[offer]
  const variables = new Set<string>()
  return written.map(({ command, comments }) => {
    const sort = sortOf(command)
    if (sort === 'text' && !command.includes(' ')) return { command, sort, reason: 'not-a-command' }
    const reason =
      reasonAgainst(command, variables) ?? objectionIn(`${remarks}\n${comments.slice(0, 600)}`, outcome, command)
    if (reason) return { command, sort, reason }
    if (sort === 'text') return { command, sort, reason: 'not-a-command' }
    if (!offered.includes(sort)) return { command, sort, reason: 'unlabelled' }
    for (const name of variablesSetBy(command)) variables.add(name)
    return { command, sort }
  })
}

/** Whether the plan means any of these lines as a check. If so, each of them is filled in or shown. */
function isMeant(lines: Line[], offer: Offer): boolean {
  if (offer === 'named') return true
  const offered: Sort[] = offer === 'labelled' ? OFFERED.urged : OFFERED[offer]
  const isDisowned = ({ reason }: Line) => offer === 'told' && (reason === 'meant-to-fail' || reason === 'not-to-run')
  return lines.some(line => line.sort !== 'prepares' && offered.includes(line.sort) && !isDisowned(line))
}

const goesDown = ({ command, reason }: Line) => !reason && /^cd (?!\.\.|-|["']?[$/])/.test(command)

/** "cd web && …" and then "cd api && …" are both meant from the top, so each gets a shell of its own. */
function shellsOf(lines: Line[]): Line[][] {
  const first = lines.findIndex(goesDown)
  const setup = lines.slice(0, Math.max(first, 0)).filter(({ sort, reason }) => sort === 'prepares' && !reason)
  const shells: Line[][] = [[]]
  let isBelow = false
  for (const line of lines) {
    const hasWorked = shells.at(-1)!.at(-1)?.sort !== 'prepares'
    if (goesDown(line) && isBelow && hasWorked) shells.push(setup.slice(0, 20))
    shells.at(-1)!.push(line)
    if (/(?:^|&& |; )cd (?:\.\.|-)\S*$/.test(line.command)) isBelow = false
    else isBelow ||= goesDown(line)
  }
  return shells
}

const textOf = (lines: Line[]) => lines.map(({ command }) => command).join('\n')

/** `cat` fails on a missing file, which may be all that a plan asks of it. */
const canFail = ({ command, sort }: Line, offer: Offer) =>
  sort === 'shows' ? offer === 'named' && /^(?:cat|wc) /.test(command) : sort !== 'prepares'

function proposalOf(lines: Line[], offer: Offer): CheckProposal {
  // What follows a server that was started in the background needs it.
  if (lines.some(({ command, reason }) => reason === 'never-ends' && startsInBackground(command)))
    return { leftOff: [{ command: textOf(lines), reason: 'never-ends' }] }
  const kept = lines.filter(({ reason }) => !reason)
  if (!kept.some(line => canFail(line, offer))) {
    const reasons = lines.flatMap(({ reason }) => reason ?? [])
    // A command that follows a `cd` is of no use without it.
    if (lines.some(({ sort }) => sort === 'prepares'))
      return { leftOff: [{ command: textOf(lines), reason: reasons[0] ?? 'checks-nothing' }] }
    return { leftOff: lines.map(({ command, reason = 'checks-nothing' }) => ({ command, reason })) }
  }
  const leftOff: LeftOff[] = []
  let passed = 0
  for (const { command, reason } of lines) {
    if (!reason) passed++
    else {
      const [follows, precedes] = [kept[passed - 1]?.command, kept[passed]?.command]
      leftOff.push({ command, reason, ...(follows && { follows }), ...(precedes && { precedes }) })
    }
  }
  return { check: textOf(kept), leftOff }
}

/** Each script is the lines of a code block or of a code span. They share a block or a sentence. */
export function proposalsOf(scripts: Written[][], setting: Setting): CheckProposal[] {
  const { offer } = setting
  if (offer === 'mentioned') return []
  const all = scripts.map(written => judged(written, setting))
  if (!all.some(lines => isMeant(lines, offer))) return []
  // Beside a check, a sentence may name files and functions too.
  const shown = all.filter(lines => isMeant(lines, offer) || isMeant(lines, 'labelled'))
  return shown.flatMap(shellsOf).map(lines => proposalOf(lines, offer))
}
