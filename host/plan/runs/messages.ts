/** What a phase's executor is told of its place in the run, and what the planner is told of the result. */
import type { ChangedFile, FileLists, Language, OwnPhase, Phase, Run } from '../../contract.ts'
import { enclose, join } from '../quoting.ts'
import type { Told } from '../utterances.ts'
import { WORDING } from '../wording.ts'
import { type Division, phaseTitle, placedTitle } from './division.ts'
import { RUN_WORDING } from './wording.ts'

export function ownPhase({ phases, skipped }: Division, position: number, language: Language): OwnPhase {
  const words = RUN_WORDING[language]
  const count = phases.length
  const list = (headings: Division['skipped']): string[] =>
    headings.map(({ title, line }) => `- ${JSON.stringify(title)} (${words.from(line)})`)
  const brief = [
    words.own(`${position + 1}/${count}`),
    ...list(phases[position]!),
    words.others,
    ...(position === count - 1 ? [words.last] : []),
    ...(skipped.length > 0 ? [words.skipped, ...list(skipped)] : []),
    words.finish,
  ].join('\n')
  return { position, count, title: phaseTitle(phases[position]!), brief }
}

function standingOf({ marked, state }: Phase, language: Language): string {
  return marked ? RUN_WORDING[language].marked : RUN_WORDING[language].states[state]
}

/** The notes of the phases before `position`, and of the attempt that this one follows. Each has a fence of its own, so none can pose as another. */
export function earlierNotes(phases: Phase[], position: number, language: Language): string | undefined {
  const words = RUN_WORDING[language]
  const notes = phases.slice(0, position + 1).flatMap((phase, index) => {
    if (index === position && !phase.report) return []
    const name =
      index === position
        ? words.earlierAttempt
        : placedTitle({ position: index, count: phases.length, title: JSON.stringify(phase.title) })
    return enclose(
      `[${name}: ${index === position ? words.states[phase.report!.status] : standingOf(phase, language)}]`,
      phase.report?.notes || words.noNotes,
    )
  })
  return notes.length > 0 ? join(words.reports, ...notes) : undefined
}

export type ToldIn = Told & { position: number }

/** The user's words to a run's executors, under `lead`. */
export function quoteTold(lead: string, told: ToldIn[], language: Language): string | undefined {
  const [words, { kinds, question: asked }] = [RUN_WORDING[language], WORDING[language]]
  const quotes = told.map(({ position, text, question, images }) => {
    const when = words.during(position) + (images > 0 ? `; ${words.imagesLeft(images)}` : '')
    return question === undefined
      ? `[${when}]\n${text}`
      : `[${when}; ${asked}]\n${question}\n[${kinds.answer}]\n${text}`
  })
  return quotes.length > 0 ? enclose(lead, quotes.join('\n\n')) : undefined
}

export function reviewRequest(
  run: Run,
  files: FileLists,
  told: ToldIn[],
  revision: string | undefined,
  language: Language,
): string {
  const words = RUN_WORDING[language]
  const reports = run.phases.map((phase, position) => {
    const title = JSON.stringify(phase.title)
    const name = run.phased ? placedTitle({ position, count: run.count, title }) : title
    return enclose(
      `[${name}: ${standingOf(phase, language)}]`,
      join(phase.report?.notes, phase.answer ?? undefined) || words.noNotes,
    )
  })
  const counted = ({ path, added, deleted }: ChangedFile): string => `${JSON.stringify(path)} +${added} -${deleted}`
  const list = (title: string, lines: string[]): string => `${title}:\n${lines.join('\n') || words.none}`
  return join(
    `${words.review} ${JSON.stringify(run.title)}`,
    revision === undefined ? undefined : enclose(words.revision, revision),
    ...[...new Set(run.phases.map(({ note }) => note))]
      .filter(note => note.trim() !== '')
      .map(note => enclose(words.reviewNotes, note)),
    run.skipped.length > 0
      ? [words.skipped, ...run.skipped.map(title => `- ${JSON.stringify(title)}`)].join('\n')
      : undefined,
    quoteTold(words.saidToExecutors, told, language),
    words.reviewReports,
    ...reports,
    enclose(
      words.reviewFiles,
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
    words.question,
  )
}
