/** The files in a session's directory that look like plans, with how far each has got. */
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { LIMITS, type ListedFile, type PlanFiles } from '../contract.ts'
import { failureOf, orRefuse } from '../contract/refusal.ts'
import type { Session } from '../dsh/port.ts'
import { outline } from '../plan/markdown/outline.ts'
import { readPlan } from '../plan/markdown/reading.ts'
import { boxOf } from '../plan/markdown/status.ts'
import { titleOf } from '../plan/title.ts'
import { ifPresent } from './disk.ts'
import { readPlanAt } from './plan-file.ts'
import { walk } from './walk.ts'

/** The hidden folders in which agents keep plans. */
const AGENTS =
  /^\.(?:agents?|claude|codex|cursor|dsh|gemini|github|gsd|kiro|opencode|plan(?:ning|s)?|specs?|trae|windsurf)$/
/** What these hold tells an agent how to plan, or is a second copy of the project. */
const NO_PLANS = /^(?:templates?|commands|prompts|skills|rules|worktrees|fixtures|testdata)$/i
const LIKELY_FOLDER = /^(?:\.|(?:docs?|plans?|specs?|openspec|tasks|thoughts)(?:\/|$))/i
const PLAN_NAME = /(?:^|[^a-z])(?:(?:exec)?plan|tasks|to-?dos?|roadmap)(?![a-z])|计划|方案|任务|待办|路线图/i
const PLAN_FOLDER = /(?:^|[/._-])(?:(?:exec)?plans?|计划)\//i
const ABOUT_PLANS = /^(?:readme|index|agents|claude|plans)\.|template|模板/i

function looksLikePlan(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1)
  if (!/\.(?:md|markdown)$/i.test(name) || ABOUT_PLANS.test(name)) return false
  return PLAN_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '-')) || PLAN_FOLDER.test(path)
}

function progressOf(plan: string): ListedFile['progress'] {
  const phases = outline(plan).phases.filter(({ deferred }) => !deferred)
  if (phases.length > 0) return { of: 'phases', done: phases.filter(({ done }) => done).length, total: phases.length }
  const boxes = readPlan(plan).blocks.map(({ kind, text }) => kind === 'item' && boxOf(text))
  const done = boxes.filter(box => box === 'ticked').length
  const total = done + boxes.filter(box => box === 'open').length
  return total > 0 ? { of: 'boxes', done, total } : undefined
}

async function described(session: Session, file: ListedFile): Promise<ListedFile> {
  try {
    const { plan } = await readPlanAt(session, file.path)
    return { ...file, title: titleOf(plan), progress: progressOf(plan) }
  } catch (error) {
    return { ...file, failure: failureOf(error) }
  }
}

async function newestFirst(directory: string): Promise<{ files: ListedFile[]; stoppedShort: boolean }> {
  const { paths, stoppedShort } = await walk(directory, {
    enters: name => (name.startsWith('.') ? AGENTS.test(name) : !NO_PLANS.test(name)),
    prefers: path => LIKELY_FOLDER.test(path),
    wants: looksLikePlan,
  })
  const dated = await Promise.all(
    paths.toSorted().map(async path => {
      const onDisk = await ifPresent(stat(join(directory, path)))
      return onDisk && onDisk.size > 0 ? { path, changedAt: onDisk.mtimeMs } : []
    }),
  )
  return { files: dated.flat().sort((a, b) => b.changedAt - a.changedAt), stoppedShort }
}

/** Only the newest are read, and one at a time, so that the host serves others in between. */
export async function likelyPlans(session: Session): Promise<PlanFiles> {
  const found = await orRefuse('file-failed', () => newestFirst(session.location().directory))
  const files: ListedFile[] = []
  for (const file of found.files.slice(0, LIMITS.planFiles)) files.push(await described(session, file))
  return { files, older: found.files.length - files.length, stoppedShort: found.stoppedShort }
}
