/** This file works out what a plan's first fresh session would get, and what there is to choose about it. */
import type { Preview, PreviewRequest } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { offerOf } from '../plan/phases/division.ts'
import { skillsBefore } from '../plan/plans.ts'
import { charsOf, toUtterance } from '../plan/utterances.ts'
import { phaseCount } from '../runs/model/run.ts'
import { compose, type ComposingServices, MINIMAL_PRESET } from '../runs/start/compose.ts'
import { asThingsStand } from '../runs/start/first-run.ts'
import { draftOf } from '../runs/start/message.ts'
import { obstacleToPhases, requireSetup } from '../runs/start/obstacles.ts'
import { previewOf } from '../runs/start/preview.ts'
import { requireNoteFits } from '../session/requirements.ts'
import type { Subject } from '../session/subject.ts'
import type { ApprovalServices } from './services.ts'

export async function previewFresh(
  services: ComposingServices & Pick<ApprovalServices, 'checkpoints' | 'trials'>,
  subject: Subject,
  wishes: Omit<PreviewRequest, 'review' | 'revision'>,
): Promise<Preview> {
  const { session, plan } = subject
  requireNoteFits(wishes.note)
  const choices = { ...wishes, model: await session.model() }
  const { run: composed, words, followedUp, ticked, images } = compose(services, subject, choices)
  const run = await asThingsStand(services, composed, wishes)
  const position = wishes.phases ? (wishes.position ?? 0) : 0
  if (position >= phaseCount(run)) throw new Refusal('bad-request', { detail: 'position: no such phase' })

  const at = Date.now()
  const first = draftOf(run, { position: 0, attempt: 0 }, choices, at)
  // Whichever phase is on show, it is the first that the user confirms.
  const shown =
    position === 0 ? first : { ...draftOf(run, { position, attempt: 0 }, choices, at), digest: first.digest }
  return {
    ...(await previewOf(services.dsh, session, shown, at, () => requireSetup(services, session, run))),
    instructions: {
      count: words.planning.length + followedUp.length,
      chars: [...words.planning, ...followedUp].reduce((sum, said) => sum + charsOf(said), 0),
      queued: words.planning.filter(said => said.kind === 'queued').length,
    },
    runtimeContextApplies: run.setup.preset === MINIMAL_PRESET,
    earlier: words.earlier.map(said => Object.assign(toUtterance(said), { ticked: ticked.has(said.id) })),
    images: images.map(({ id, name }) => ({ id, name })),
    skills: skillsBefore(session.entries(), plan),
    phases: { ...offerOf(plan.plan, wishes.starts), obstacle: obstacleToPhases(services) },
  }
}
