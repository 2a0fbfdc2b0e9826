/** What the planner is told of a run, when the user asks what it makes of it. */
import type { ChangedFile, FileLists, Language, Run } from '../../contract.ts'
import { enclose, join } from '../quoting.ts'
import { phaseName, standingOf } from './messages.ts'
import { ASSESSMENT_WORDING } from './assessment-wording.ts'
import { verdictOf } from './check-wording.ts'
import { RUN_WORDING } from './wording.ts'

export interface Assessed {
  run: Run
  files: FileLists
  /** Absent if the planner's context holds it. */
  plan: string | undefined
  revised: boolean
  /** The planner wrote it, as against being handed a file. */
  authored: boolean
  /** What the user said during the run and before it, quoted. */
  said: (string | undefined)[]
  question: string
}

/** Where a run that is not done stands, and why. */
function stopOf({ state, phased, phases, position, total }: Run, language: Language): string {
  const words = ASSESSMENT_WORDING[language]
  const phase = phases.find(other => other.state !== 'done') ?? phases[position]!
  const { reason, failure, sessionId } = phase
  const why = [
    sessionId === null && words.why.waiting,
    sessionId !== null && reason && words.why[reason === 'no-report' && !phased ? 'todos-left' : reason],
    phase.state === 'blocked' && words.why.blocked,
    state === 'ended' && words.ended,
  ]
  const stop = [phased && words.stoppedAt(phaseName(phase, total)), ...why].filter(Boolean).join(' ')
  return failure ? enclose(`${stop} ${words.error}`, failure.detail ?? failure.code) : stop
}

export function assessmentMessage(
  { run, files, plan, revised, authored, said, question }: Assessed,
  language: Language,
): string {
  const [words, { noNotes }] = [ASSESSMENT_WORDING[language], RUN_WORDING[language]]
  const reports = run.phases.map(phase => {
    const name = run.phased ? phaseName(phase, run.total) : JSON.stringify(phase.title)
    const { report, answer, lastCheck } = phase
    return join(
      enclose(`[${name}: ${standingOf(phase, language)}]`, join(report?.notes, answer ?? undefined) || noNotes),
      lastCheck ? verdictOf(lastCheck, language) : undefined,
    )
  })
  const notes = run.phases.flatMap(({ note, number }, index) =>
    note.trim() === '' || note === run.phases[index - 1]?.note
      ? []
      : enclose(index === 0 ? words.note : words.noteFrom(number), note),
  )
  const counted = ({ path, added, deleted }: ChangedFile): string => `${JSON.stringify(path)} +${added} -${deleted}`
  const list = (title: string, lines: string[]): string => `${title}:\n${lines.join('\n') || words.none}`
  const outcome = run.forgotten ? 'unknown' : run.state === 'done' ? 'done' : 'stopped'
  return join(
    `${words.opening[outcome]} ${JSON.stringify(run.title)}`,
    outcome === 'stopped' ? stopOf(run, language) || undefined : undefined,
    plan === undefined ? undefined : enclose(revised ? words.revision : words.plan, plan),
    ...notes,
    run.skipped.length > 0
      ? [words.skipped, ...run.skipped.map(title => `- ${JSON.stringify(title)}`)].join('\n')
      : undefined,
    ...said,
    words.reports,
    ...reports,
    enclose(
      words.files,
      join(
        list(words.lists.asPlanned, files.asPlanned.map(counted)),
        list(words.lists.unplanned, files.unplanned.map(counted)),
        list(
          words.lists.unchanged,
          files.unchanged.map(path => JSON.stringify(path)),
        ),
      ),
    ),
    files.fileToolsOnly ? words.fileToolsOnly : undefined,
    files.unlisted > 0 ? words.unlisted(files.unlisted) : undefined,
    `${authored ? words.authored : words.notAuthored} ${words.request}`,
    question.trim() === '' ? undefined : enclose(words.question, question),
  )
}
