/** The fresh route: makes the plan's first run, whose first attempt begins by claiming the review. */
import type { ExecuteRequest, Execution } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Review } from '../dsh/port.ts'
import { wordsDigest } from '../plan/utterances.ts'
import { pendingOf } from '../runs/model/attempts.ts'
import type { Run } from '../runs/model/run.ts'
import { compose } from '../runs/start/compose.ts'
import { asThingsStand } from '../runs/start/first-run.ts'
import { handOff, isOutdated } from '../runs/start/handoff.ts'
import { draftOf, type Order } from '../runs/start/message.ts'
import { requireStartable } from '../runs/start/obstacles.ts'
import { inspect } from '../runs/start/settle.ts'
import { requireFeature } from '../session/requirements.ts'
import type { Subject } from '../session/subject.ts'
import type { Start } from './in-place.ts'
import type { ApprovalServices } from './services.ts'
import { lostRace } from './standing.ts'

type FreshStart = Start & { request: Extract<ExecuteRequest, { route: 'fresh' }> }

export async function runFresh(
  services: ApprovalServices,
  start: FreshStart,
  review: Review | undefined,
): Promise<Execution> {
  const { session, request, key } = start
  requireFeature(services.dsh, 'fresh')
  const choices = { ...request, model: request.model ?? (await session.model()) }
  const { run: composed, words } = compose(services, start, choices)
  const run = await asThingsStand(services, composed, request)
  const draft = draftOf(run, { position: 0, attempt: 0 }, choices, request.shown?.at ?? Date.now())
  if (request.shown && request.shown.digest !== draft.digest) throw new Refusal('preview-changed')

  const queued = words.planning.filter(said => said.kind === 'queued').map(({ id, text }) => ({ id, text }))
  const handoff = { ...draft.order.handoff, claim: { words: wordsDigest(words), queued } }
  async function take(): Promise<void> {
    if (isOutdated(session, run, handoff)) throw new Refusal('preview-changed')
    if (!review && session.running()) throw new Refusal('turn-running')
    if (review && !(await review.claim())) throw await lostRace(services, start)
  }
  const order: Order = { ...draft.order, request: key, handoff }
  return services.engine.withLock(run.ref, lock =>
    handOff(services, lock, session, run, order, { underReview: review !== undefined, take }),
  )
}

/** Sends the very message that was approved, unless it has arrived or the user has said more. */
export function retryFresh(services: ApprovalServices, { session }: Subject, { ref }: Run): Promise<Execution> {
  return services.engine.withLock(ref, async lock => {
    const found = services.runs.get(ref)
    if (!found) throw new Refusal('nothing-to-retry')
    if (pendingOf(found)) {
      const execution = await inspect(services, lock, session, found)
      if (execution) return execution
    }
    const run = services.runs.get(ref)!
    const stalled = pendingOf(run)
    if (!stalled) return { route: 'fresh', sessionId: run.attempts[0]!.sessionId, warnings: [] }

    const { position, number, model = run.setup.model, note, request, handoff } = stalled
    if (isOutdated(session, run, handoff)) throw new Refusal('new-instructions', { retryable: false })
    await requireStartable(services, session, run, model).catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal(error.failure.code, { ...error.failure, retryable: true }) : error
    })
    const again = { ...handoff, state: 'starting' as const, failure: undefined }
    return handOff(services, lock, session, run, { position, number, model, note, request, handoff: again })
  })
}
