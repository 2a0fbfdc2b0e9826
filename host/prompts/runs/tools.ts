/**
 * This file holds what an executor reads about its two tools, and from them. DSH describes its own tools in English
 * too.
 */
import { LIMITS } from '../../contract.ts'

export const FINISH_PHASE_WORDING = {
  description:
    'Report on your phase of the plan, as your last call. Say "done" only when all of your phase is carried out and checked, ' +
    'and "blocked" when you cannot go on. To ask the user something, ask instead of calling this.',
  notes:
    'For the user and the later phases, which see nothing else of this session: what you did, where you left the plan and why, ' +
    `and what remains. At most ${LIMITS.reportChars} characters.`,
  notYours: 'Only the session that was given a phase can report on it.',
  malformed: 'Nothing was recorded. Give "status", which is "done" or "blocked", and "notes", a string.',
  tooLong: (chars: number): string =>
    `Nothing was recorded. The notes have ${chars} characters, and the limit is ${LIMITS.reportChars}. Shorten them and call again.`,
  recorded: 'Recorded. Do not begin another phase. End your turn with a short message to the user.',
}

export const READ_PHASE_NOTES_WORDING = {
  description: "Read the notes that an earlier phase's executor left, and which files that phase changed.",
  phase: 'Its number, such as "3".',
  noRun: 'This session is no phase of a stored run, so there are no notes to read.',
  noneYet: 'No other phase has run yet.',
  unknown: (numbers: string[]): string => `Give "phase", one of these that have run: ${numbers.join(', ')}.`,
}
