/** Finds a plan's top-level units of work. The rules are tried in order, from the most explicit sign to the least. */
import { opensSeries } from './labels.ts'
import { numbersWork } from './topics.ts'
import type { Part } from './tree.ts'

const several = (parts: Part[]) => (parts.length > 1 ? parts : undefined)
const isAside = ({ topic }: Part) => topic === 'background' || topic === 'checking'
const isHeading = ({ form }: Part) => form === 'heading'
const isTitle = ({ form }: Part) => form === 'heading' || form === 'lead-in'
const isStage = ({ label }: Part) => label?.kind === 'stage'
const isUnit = (part: Part) => isStage(part) || part.label?.kind === 'step'
/**
 * Steps in a section about testing or rolling back say how to do that. Tasks and phases are work wherever they stand.
 */
const isProcedure = (part: Part) => /^(step|步骤?)$/.test(part.label!.word) && isAside(part.parent!)
const isNamed = ({ label }: Part) => label?.kind === 'named' && numbersWork(label.word)

/** The parts that pass the test, without those inside them. */
function outermost(part: Part, test: (part: Part) => boolean): Part[] {
  return part.children.flatMap(child => (test(child) ? child : outermost(child, test)))
}

/** Whether the nearest section that says what it is about is background or testing. */
function liesAside({ parent }: Part): boolean {
  return parent !== undefined && (isAside(parent) || (parent.topic === 'other' && liesAside(parent)))
}

/** Splits where the numbering starts again in another section. */
function seriesOf(parts: Part[]): Part[][] {
  const series: Part[][] = []
  parts.forEach((part, index) => {
    const previous = parts[index - 1]
    if (previous && (previous.parent === part.parent || !opensSeries(part.label!))) series.at(-1)!.push(part)
    else series.push([part])
  })
  return series
}

/** Steps written between stages, at the same level, belong to the stages. */
function withoutInnerSteps(series: Part[]): Part[] {
  const first = series.findIndex(isStage)
  const between = series.slice(first, series.findLastIndex(isStage) + 1)
  return between.every(isStage) ? series : series.filter(isStage)
}

/** A "Phase 2" after "Chunk 2" is quoted from something else. */
function withoutStrangers(series: Part[]): Part[] {
  const { word } = series[0]!.label!
  const own = series.filter(({ label }) => label!.word === word)
  const taken = new Set(own.map(({ label }) => label!.number))
  return own.length * 2 > series.length
    ? series.filter(({ label }) => label!.word === word || !taken.has(label!.number))
    : series
}

/** "Phase 1", "Task 2", "第三步": the outermost series, preferring one that is not in a section about something else. */
function labelled(root: Part, test: (part: Part) => boolean, asideToo = false): Part[] | undefined {
  const found = outermost(root, test)
  if (found.length === 1) return labelled(found[0]!, test, asideToo)
  const all = seriesOf(found)
    .map(withoutInnerSteps)
    .filter(series => series.length > 1)
    .map(withoutStrangers)
  const work = all.filter(([first]) => !liesAside(first!))
  // Sibling sections that each count their own steps are the units themselves.
  const owners = work.map(([first]) => first!.parent!)
  const sideBySide = owners.every(owner => owner.parent === owners[0]!.parent && owner.topic !== 'order')
  if (owners.length > 1 && sideBySide && !found.some(isStage)) return owners
  const candidates = work.length === 0 && asideToo ? all : work
  return candidates.find(series => series.some(isStage)) ?? candidates[0]
}

/** In a numbered list, the boxes between the numbers belong to them. */
function list({ children }: Part): Part[] | undefined {
  const items = children.filter(child => !isTitle(child) && (child.listed || isUnit(child) || isNamed(child)))
  return (items[0]?.numbered ? several(items.filter(({ numbered }) => numbered)) : undefined) ?? several(items)
}

/** How a section breaks its work down: by numbered titles, by a list, or, if it promises an order, by any headings. */
function breakdownOf(section: Part): Part[] | undefined {
  const titles = section.children.filter(isTitle)
  const introduced = titles.filter(title => title.form === 'lead-in' && !isAside(title))
  return (
    several(titles.filter(title => title.listed || isNamed(title))) ??
    (section.topic === 'order'
      ? several(titles.filter(title => isHeading(title) && title.topic !== 'background'))
      : undefined) ??
    list(section) ??
    (introduced.length === 1 ? list(introduced[0]!) : undefined)
  )
}

function announced(root: Part, topic: Part['topic']): Part[] | undefined {
  for (const section of outermost(root, part => part.topic === topic && (topic === 'order' || !liesAside(part)))) {
    const parts = announced(section, 'order') ?? breakdownOf(section)
    if (parts) return parts
  }
  return undefined
}

/** Numbered top-level sections are work unless they are the chapters of a document: goals, scope, risks. */
function numberedSections(root: Part): Part[] | undefined {
  const numbered = root.children.filter(part => part.listed && isTitle(part))
  const chapters = numbered.filter(({ topic }) => topic === 'background' || topic === 'order')
  const isDocument =
    chapters.length * 3 > numbered.length ||
    (chapters.length > 1 && chapters[0] === numbered[0]) ||
    root.children.some(({ topic, children }) => topic === 'order' && children.some(child => child.listed))
  return isDocument ? undefined : several(numbered)
}

/** A plan that is a list and little else. */
function bareList(root: Part): Part[] | undefined {
  if (root.children.some(part => isHeading(part) && !isAside(part))) return undefined
  return breakdownOf({ ...root, children: root.children.filter(part => !isHeading(part)) })
}

/** "- [ ] 1. …" is work under any heading, unless that speaks of testing or acceptance. */
function numberedBoxes(root: Part): Part[] | undefined {
  const isWork = ({ boxed, label, parent }: Part) =>
    boxed && label?.kind === 'bare' && parent!.topic !== 'checking' && !/criteria|acceptance|验收/i.test(parent!.title)
  return several(outermost(root, isWork))
}

/** A to-do list in sections, such as "Server" and "Client". */
function sectionsOfBoxes(root: Part): Part[] | undefined {
  const sections = root.children.filter(part => isHeading(part) && outermost(part, ({ boxed }) => boxed).length > 0)
  const work = sections.filter(({ topic }) => topic !== 'background')
  return work.filter(part => !isAside(part)).length > 1 ? work : undefined
}

const OPERATES =
  /\b(?:run|rerun|execute|launch)\b|^\P{L}*(?:read|review|inspect|search|locate|format|(?:edit|implement) the (?:files|steps))\b|运行|执行|阅读|查找|定位|格式化/iu

/**
 * In an ExecPlan, "Concrete Steps" are the commands that go with the "Plan of Work". They stand for it only where it is
 * undivided and at least half of them are changes.
 */
function withoutProcedure(root: Part): Part {
  const work = root.children.find(({ title }) => /plan of work/i.test(title))
  const procedure = root.children.find(({ title }) => /concrete steps/i.test(title))
  if (!work || !procedure) return root
  const steps = outermost(procedure, part => part.listed || isUnit(part))
  const areChanges = steps.filter(({ title }) => OPERATES.test(title)).length * 2 <= steps.length
  const isDivided = breakdownOf(work) !== undefined || work.children.filter(isUnit).length > 1
  if (!isDivided && (areChanges || steps.some(isStage))) return root
  return { ...root, children: root.children.filter(part => part !== procedure) }
}

/** Where the plan's only phase is "Phase 1", the sections around it are no work, unless they list steps. */
function withoutSurroundings(root: Part): Part {
  const [only, another] = outermost(root, part => isHeading(part) && isUnit(part))
  if (!only || another || only.parent !== root || !isStage(only) || !opensSeries(only.label!)) return root
  return { ...root, children: root.children.filter(part => part === only || part.topic === 'order') }
}

const isTask = ({ form }: Part) => form === 'task'
const holdsTasks = (parts: Part[] | undefined) => parts?.some(part => outermost(part, isTask).length > 0) === true

/** `todos` are those of the front matter. They give way to sections of work, but not to a mere list. */
export function phasesOf(whole: Part, todos: Part[]): Part[] {
  const root = withoutSurroundings(withoutProcedure(whole))
  const headings = labelled(root, part => isHeading(part) && isUnit(part) && !isProcedure(part), true)
  const tasks = outermost(root, isTask)
  if (tasks.length > 0 && !holdsTasks(headings)) return several(tasks) ?? []
  const found =
    headings ??
    labelled(root, part => isHeading(part) && isNamed(part)) ??
    labelled(root, part => part.form === 'lead-in' && isUnit(part) && part.parent?.listed !== true) ??
    numberedSections(root) ??
    announced(root, 'order') ??
    labelled(root, isUnit) ??
    announced(root, 'work') ??
    bareList(root) ??
    numberedBoxes(root) ??
    sectionsOfBoxes(root)
  return (found?.every(isTitle) ? found : (several(todos) ?? found)) ?? []
}
