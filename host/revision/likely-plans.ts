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
/** These often have numbered steps and boxes, and are no work to be done. */
const PROJECT_PAPERS =
  /(?:^|\/)(?:readme|change[-_]?log|changes|history|news|releas(?:es?|ing)|contributing)(?![a-z])[^/]*$|template|更新日志|变更日志/i

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

const isNamedAsPlan = (path: string): boolean =>
  PLAN_NAME.test(nameOf(path).replace(/(?<=[a-z])(?=[A-Z])/g, '-')) || PLAN_FOLDER.test(path)

function mayBePlan(path: string): boolean {
  if (!/\.(?:md|markdown)$/i.test(path) || ABOUT_PLANS.test(nameOf(path))) return false
  return isNamedAsPlan(path) || !PROJECT_PAPERS.test(path)
}

const boxesIn = (plan: string) => readPlan(plan).blocks.filter(({ kind, text }) => kind === 'item' && boxOf(text))

/** Phases alone are not enough, since a guide has steps too. Nor is a bare list of boxes, each of which is a phase. */
function readsAsPlan(plan: string): boolean {
  const { phases } = outline(plan)
  if (phases.length === 0) return false
  const starts = new Set(phases.map(({ line }) => line))
  const tasks = boxesIn(plan).filter(({ start }) => !starts.has(start + 1))
  return tasks.length >= phases.length || phases.filter(({ check }) => check).length > phases.length / 2
}

function progressOf(plan: string): ListedFile['progress'] {
  const read = outline(plan)
  const phases = read.isShortList ? [] : read.phases.filter(({ deferred }) => !deferred)
  if (phases.length > 0) return { of: 'phases', done: phases.filter(({ done }) => done).length, total: phases.length }
  const boxes = boxesIn(plan).map(({ text }) => boxOf(text))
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

/** One that cannot be read shows no sign of being a plan. */
const holdsPlan = (session: Session, path: string): Promise<boolean> =>
  readPlanAt(session, path).then(
    ({ plan }) => readsAsPlan(plan),
    () => false,
  )

async function newestFirst(directory: string): Promise<{ files: ListedFile[]; stoppedShort: boolean }> {
  const { paths, stoppedShort } = await walk(directory, {
    enters: name => (name.startsWith('.') ? AGENTS.test(name) : !NO_PLANS.test(name)),
    prefers: path => LIKELY_FOLDER.test(path),
    wants: mayBePlan,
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
  const plans: ListedFile[] = []
  let othersRead = 0
  for (const file of found.files) {
    if (isNamedAsPlan(file.path)) plans.push(file)
    else if (othersRead++ < LIMITS.otherMarkdownFiles && (await holdsPlan(session, file.path))) plans.push(file)
  }
  const files: ListedFile[] = []
  for (const file of plans.slice(0, LIMITS.planFiles)) files.push(await described(session, file))
  return { files, older: plans.length - files.length, stoppedShort: found.stoppedShort }
}
