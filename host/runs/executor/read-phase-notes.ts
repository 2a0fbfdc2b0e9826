/** This file holds the tool with which a phase's executor reads the notes that its first message had no room for. */
import * as v from 'valibot'
import { READ_PHASE_NOTES } from '../../contract/progress.ts'
import type { Session, Tool } from '../../dsh/port.ts'
import { recordOf } from '../../prompts/runs/background.ts'
import { READ_PHASE_NOTES_WORDING } from '../../prompts/runs/tools.ts'
import type { RunServices } from '../engine/services.ts'
import { changesByPhase } from '../files/changes.ts'
import type { FileServices } from '../files/services.ts'
import { isPhased, numberingIn } from '../model/run.ts'
import { earlierWork } from './earlier-work.ts'
import { awaitingReport } from './finish-phase.ts'

/** A model may write 3, "3" or "3/5". Joined phases answer to the first of their numbers. */
const firstNumberIn = (phase: string | number): string | undefined =>
  /\d+(\.\d+)?/.exec(`${phase}`.normalize('NFKC'))?.[0]

const asked = v.object({ phase: v.union([v.string(), v.number()]) })

/**
 * Tells whether a session gets the tool. The first phase gets it too, since a different list of tools would spoil the
 * cached prefix that the phases share.
 */
export function readsNotes(services: Pick<RunServices, 'runs'>, session: Session): boolean {
  const own = awaitingReport(services, session)
  return own !== undefined && isPhased(own.run)
}

export function readPhaseNotes(services: FileServices): Tool {
  const words = READ_PHASE_NOTES_WORDING
  return {
    name: READ_PHASE_NOTES,
    description: words.description,
    parameters: {
      type: 'object',
      properties: { phase: { type: 'string', description: words.phase } },
      required: ['phase'],
    },
    async run(args, session) {
      const own = awaitingReport(services, session)
      if (!own) throw new Error(words.noRun)
      const { run, attempt } = own
      const before = { ...run, attempts: run.attempts.filter(other => other !== attempt) }
      const works = earlierWork(before, attempt.position, await changesByPhase(services, before))
      const parsed = v.safeParse(asked, args)
      const wanted = parsed.success ? firstNumberIn(parsed.output.phase) : undefined
      const work = works.find(({ number }) => firstNumberIn(number) === wanted)
      if (work) return recordOf(work, { language: run.setup.language, total: numberingIn(run).total })
      throw new Error(works.length === 0 ? words.noneYet : words.unknown(works.map(({ number }) => number)))
    },
  }
}
