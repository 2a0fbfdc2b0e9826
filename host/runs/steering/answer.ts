/** The user answers an executor's question from the tab. */
import { type Answer, countChars, LIMITS, type Question, type RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { openSession } from '../../session/subject.ts'
import { findRun } from '../adoption/find.ts'
import type { AdoptionServices } from '../adoption/services.ts'
import { currentAttempts } from '../model/attempts.ts'

function answerTo({ id, options, multiSelect }: Question, answers: Answer[]): Answer {
  const { selected = [], custom = '' } = answers.find(answer => answer.id === id) ?? {}
  const actual = countChars(custom)
  if (actual > LIMITS.noteChars) throw new Refusal('answer-too-long', { limit: LIMITS.noteChars, actual })
  const areOffered = selected.every(choice => options.some(({ label }) => label === choice))
  const isBlank = custom.trim() === ''
  if (!areOffered || (selected.length > 1 && !multiSelect) || (selected.length === 0 && isBlank))
    throw new Refusal('bad-request', { detail: `answers: ${JSON.stringify(id)} needs one of its options, or a text` })
  return isBlank ? { id, selected } : { id, selected, custom }
}

export async function answerExecutor(
  services: AdoptionServices,
  { run, position, callId, answers }: { run: RunRef; position: number; callId: string; answers: Answer[] },
): Promise<void> {
  const attempt = currentAttempts(await findRun(services, run))[position]
  const session = attempt && (await openSession(services.dsh, attempt.sessionId))
  const asked = session?.activity().asked
  if (asked?.kind !== 'question' || asked.callId !== callId) throw new Refusal('question-gone')
  const checked = asked.questions.map(question => answerTo(question, answers))
  if (!session!.answer(callId, checked)) throw new Refusal('question-out-of-reach')
}
