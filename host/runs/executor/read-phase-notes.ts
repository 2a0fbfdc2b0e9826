/** The tool with which a phase's executor reads the notes that its first message had no room for. */
import * as v from 'valibot'
import { READ_PHASE_NOTES } from '../../contract/progress.ts'
import type { Session, Tool } from '../../dsh/port.ts'
import type { Services } from '../../services.ts'
import { recordOf } from '../../prompts/runs/background.ts'
import { numberingOf } from '../../plan/phases/division.ts'
import { changesByPhase } from '../files/changes.ts'
import { earlierWork } from './earlier-work.ts'
import { placeOf } from './finish-phase.ts'

/** A model may write 3, "3" or "3/5". Joined phases answer to the first of their numbers. */
const firstNumberIn = (phase: string | number): string | undefined =>
  /\d+(\.\d+)?/.exec(`${phase}`.normalize('NFKC'))?.[0]

const asked = v.object({ phase: v.union([v.string(), v.number()]) })

/** The first phase counts too, since other tools would spoil the prefix that the phases share. */
export function readsNotes(services: Services, session: Session): boolean {
  return placeOf(services, session)?.run.setup.division !== undefined
}

export function readPhaseNotes(services: Services): Tool {
  return {
    name: READ_PHASE_NOTES,
    description: "Read the notes that an earlier phase's executor left, and which files that phase changed.",
    parameters: {
      type: 'object',
      properties: { phase: { type: 'string', description: 'Its number, such as "3".' } },
      required: ['phase'],
    },
    async run(args, session) {
      const own = placeOf(services, session)
      if (!own) throw new Error('This session is no phase of a stored run, so there are no notes to read.')
      const { run, attempt } = own
      const before = { ...run, attempts: run.attempts.filter(other => other !== attempt) }
      const works = earlierWork(before, attempt.position, await changesByPhase(services, before))
      const parsed = v.safeParse(asked, args)
      const wanted = parsed.success ? firstNumberIn(parsed.output.phase) : undefined
      const work = works.find(({ number }) => firstNumberIn(number) === wanted)
      if (work) return recordOf(work, { language: run.setup.language, total: numberingOf(run.setup.division).total })
      if (works.length === 0) throw new Error('No other phase has run yet.')
      throw new Error(`Give "phase", one of these that have run: ${works.map(({ number }) => number).join(', ')}.`)
    },
  }
}
