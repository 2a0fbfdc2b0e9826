/** This file writes what the planner is told of a run, when the user asks what it makes of it. */
import { type ChangedFile, type FileLists, type Language, LIMITS, type Phase, type Run } from '../../contract.ts'
import type { Division } from '../../plan/phases/division.ts'
import { enclose, join } from '../quoting.ts'
import { ASSESSMENT_WORDING } from './assessment-wording.ts'
import { BACKGROUND_WORDING } from './background-wording.ts'
import { quoteComments } from './fixes.ts'
import { listLeftOut, phaseName, stateInWords } from './messages.ts'
import { describeChecking, describeVerdict } from './verdict.ts'
import { RUN_WORDING } from './wording.ts'

export interface Assessed {
  run: Run
  files: FileLists
  /** The plan is absent if the planner's context holds it. */
  plan: string | undefined
  /** This says how the plan came to differ from the one that the planner has, if it does. */
  version: 'plan' | 'revision' | 'edited'
  skipped: Division['skipped']
  /** The planner wrote the plan, which did not come from a file. */
  authored: boolean
  /** This is what the user said during the run and before it, quoted. */
  said: (string | undefined)[]
  question: string
}

function whyOf(phase: Phase, language: Language): string | undefined {
  const { why } = ASSESSMENT_WORDING[language]
  if (phase.sessionId === null) return why.waiting
  switch (phase.state) {
    case 'blocked':
      return why.blocked
    case 'needs-you':
      return why[phase.reason]
    case 'retrying':
    case 'failed':
      return phase.reason === 'interrupted' ? why.interrupted : why.error
    default:
      return undefined
  }
}

/** Says where a run that is not done stands, and why. */
function stopOf({ state, phased, phases, position, total }: Run, language: Language): string {
  const words = ASSESSMENT_WORDING[language]
  const phase = phases.find(other => other.state !== 'done') ?? phases[position]!
  const failure = 'failure' in phase ? phase.failure : undefined
  const why = [whyOf(phase, language), state === 'ended' && words.ended]
  const stop = [phased && words.stoppedAt(phaseName(phase, total)), ...why].filter(Boolean).join(' ')
  return failure ? enclose(`${stop} ${words.error}`, failure.detail ?? failure.code) : stop
}

function listsOf(files: FileLists, language: Language): string {
  const words = ASSESSMENT_WORDING[language]
  function described({ path, from, status, binary, added, deleted, author }: ChangedFile): string {
    const fate = from === undefined ? status === 'deleted' && words.deleted : words.renamed(JSON.stringify(from))
    const remark = author && `(${BACKGROUND_WORDING[language].authors[author]})`
    return [JSON.stringify(path), fate, binary ? words.binary : `+${added} -${deleted}`, remark]
      .filter(Boolean)
      .join(' ')
  }
  function list(name: keyof typeof words.lists, entries: (ChangedFile | string)[]): string {
    const listed = entries.slice(0, LIMITS.assessedFiles)
    const lines = listed.map(entry => (typeof entry === 'string' ? JSON.stringify(entry) : described(entry)))
    if (entries.length > listed.length) lines.push(words.more(entries.length - listed.length))
    return `${words.lists[name]}:\n${lines.join('\n') || words.none}`
  }
  return join(
    list('asPlanned', files.asPlanned),
    list('unplanned', files.unplanned),
    files.planFile ? list('planFile', [files.planFile]) : undefined,
    files.leftAlone && list('leftAlone', files.leftAlone),
    files.gap ? undefined : list('unchanged', files.unchanged),
    files.unseen.length > 0 ? list('unseen', files.unseen) : undefined,
    files.leftOut.length > 0 ? list('leftOut', files.leftOut) : undefined,
  )
}

export function assessmentMessage(
  { run, files, plan, version, skipped, authored, said, question }: Assessed,
  language: Language,
): string {
  const [words, { noNotes }] = [ASSESSMENT_WORDING[language], RUN_WORDING[language]]
  const reports = run.phases.map(phase => {
    const name = run.phased ? phaseName(phase, run.total) : JSON.stringify(phase.title)
    const { report, answer } = phase
    return join(
      enclose(`[${name}: ${stateInWords(phase, language)}]`, join(report?.notes, answer ?? undefined) || noNotes),
      describeChecking(phase, language),
      phase.comments && quoteComments(phase.comments, language),
    )
  })
  const notes = run.phases.flatMap(({ note, number }, index) =>
    note.trim() === '' || note === run.phases[index - 1]?.note
      ? []
      : enclose(index === 0 ? words.note : words.noteFrom(number), note),
  )
  const outcome = run.forgotten ? 'unknown' : run.state === 'done' ? 'done' : 'stopped'
  return join(
    `${words.opening[outcome]} ${JSON.stringify(run.title)}`,
    outcome === 'stopped' ? stopOf(run, language) || undefined : undefined,
    plan === undefined ? undefined : enclose(words[version], plan),
    ...notes,
    ...listLeftOut(skipped, words.skipped),
    ...said,
    words.reports,
    ...reports,
    describeVerdict(run, language),
    enclose(words.files, listsOf(files, language)),
    files.fileToolsOnly ? words.fileToolsOnly : undefined,
    files.unlisted > 0 ? words.unlisted(files.unlisted) : undefined,
    `${authored ? words.authored : words.notAuthored} ${words.request}`,
    question.trim() === '' ? undefined : enclose(words.question, question),
  )
}
