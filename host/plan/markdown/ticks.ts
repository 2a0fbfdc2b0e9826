/** Which phases a plan marks as done, and which it puts off. */
import { withoutLabel } from './labels.ts'
import type { Statement } from './statements.ts'
import { boxOf, isTicked, type Status, statusAlone, statusInTitle, writtenStatusOf } from './status.ts'
import type { Entry } from './summaries.ts'
import type { Part } from './tree.ts'

const STATUS_LINE =
  /(?:^\P{L}{0,6}|[|·] ?\**)(?:(?:phase |task |current )?status|progress|(?:当前|完成)?状态|进度)[*_ ]{0,3}[:：|>](.*)/iu
const STATUS_ATTRIBUTE = /^<task [^<>]*\bstatus="([^"]*)"/i
const STRUCK_OUT = /^[\s#*\d.)-]{0,12}~~[^~]+~~\P{L}*$/u
const ONLY_DONE =
  /^\P{L}*(?:done|completed?|finished|已完成)(?: (?:phases|tasks|steps|work)|的?(?:阶段|任务|工作))?\P{L}*$/iu
/** Emoji that say nothing of progress. Beside them, a leading ✅ is one more ornament. */
const ORNAMENT = /^(?![✅✔☑⏳🚧🔄❌⬜🔲🔜📋🟡🟢🔴⏸])\p{Extended_Pictographic}/u

const unanimous = (statuses: (Status | undefined)[]) => (new Set(statuses).size === 1 ? statuses[0] : undefined)

function markOf({ title, form }: Part, source: string, hasOrnaments: boolean): Status | undefined {
  if (form === 'row')
    return unanimous(
      source
        .split('|', 13)
        .slice(2)
        .flatMap(cell => statusAlone(cell.trim()) ?? []),
    )
  const text = source.replace(/^\s*(?:#+|[-*+]|\d+[.)、．）])\s*/, '').trim()
  const box = boxOf(text)
  if (box === 'ticked' || isTicked(text.slice(-2))) return 'done'
  const remarked = statusInTitle(withoutLabel(title)) ?? statusInTitle(title.replace(/[:：]/, ''))
  if (remarked || box) return remarked
  return isTicked(hasOrnaments ? title.slice(2) : title) || STRUCK_OUT.test(source.slice(0, 300)) ? 'done' : undefined
}

/** Only the phase's own: one under a later heading is a task's. */
function statusLineOf(statements: Statement[]): Status | undefined {
  for (const [index, { kind, text, under }] of statements.entries()) {
    if (kind === 'heading' && index > 0) return undefined
    if (kind === 'code' || (under?.kind === 'item' && under !== statements[0])) continue
    const opening = text.slice(0, 200)
    const value = (STATUS_ATTRIBUTE.exec(opening) ?? STATUS_LINE.exec(opening))?.[1]
    if (value !== undefined) return writtenStatusOf(value)
    // "✅ Done" or "Completed: 2026-01-04", right under the title. A bare "Done:" leads into a list.
    const standsAlone = index === 1 && kind === 'paragraph' && statements[2]?.under !== statements[1]
    if (standsAlone && /[\d✅✓✔已]/u.test(opening) && statusAlone(opening.replace(/[*_]/g, '')) === 'done')
      return 'done'
  }
  return undefined
}

/** What the sections around a phase say: "Backlog", "Completed". */
function inheritedBy({ parent }: Part): Status | undefined {
  if (!parent?.parent) return undefined
  if (statusInTitle(withoutLabel(parent.title)) === 'deferred') return 'deferred'
  return ONLY_DONE.test(parent.title) ? 'done' : inheritedBy(parent)
}

function hasAllTicked(statements: Statement[]): boolean {
  const boxes = statements.map(({ kind, text }) => (kind === 'code' ? undefined : boxOf(text)))
  return boxes.includes('ticked') && !boxes.includes('open')
}

/** `inside` holds each phase's statements, and `entries` what the plan says of them elsewhere. */
export function statusesOf(phases: Part[], inside: Statement[][], entries: Entry[], lines: string[]): Status[] {
  const hasOrnaments = phases.some(({ title }) => ORNAMENT.test(title))
  const mark = (part: Part) => markOf(part, lines[part.line - 1]!, hasOrnaments)
  const entriesOf = Map.groupBy(entries, ({ index }) => index)
  return phases.map((phase, index) => {
    const statements = inside[index]!
    const tasks = phase.children.filter(({ form, label }) => form !== 'item' && form !== 'row' && label)
    const summaries = Map.groupBy(entriesOf.get(index) ?? [], ({ summary }) => summary)
    const said = new Set([
      mark(phase),
      statusLineOf(statements),
      inheritedBy(phase),
      unanimous(tasks.map(mark)),
      ...[...summaries.values()].map(listed => unanimous(listed.map(({ status }) => status))),
    ])
    if (said.has('done') || hasAllTicked(statements)) return 'done'
    return said.has('deferred') ? 'deferred' : 'open'
  })
}
