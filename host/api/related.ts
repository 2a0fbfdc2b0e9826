/** What the dialog and its entries need to know about a plan besides its standing. */
import type { PlanStatus } from '../contract.ts'
import { nameOfModel } from '../session/requirements.ts'
import type { Services } from '../services.ts'
import { type Grounded, unsettledRunIn } from '../approval/standing.ts'
import type { Subject } from '../session/subject.ts'
import { lineageOf } from '../plan/lineage.ts'
import { planOf } from '../plan/plans.ts'
import { rivalOf } from '../plan/rivals.ts'

export function relatedPlans({ session, plan }: Subject): Pick<PlanStatus, 'earlierDrafts' | 'otherPlan'> {
  const entries = session.entries()
  const earlier = lineageOf(entries, plan).versions.filter(({ seq }) => seq < plan.seq)
  const rival = rivalOf(session.id, entries)
  return {
    earlierDrafts: earlier.map(draft => planOf(session.id, draft).review),
    otherPlan: rival && { review: rival.review, title: rival.title, origin: rival.origin },
  }
}

export async function startsOn(
  services: Pick<Services, 'dsh' | 'preferences'>,
  subject: Subject,
  standing: Grounded,
): Promise<PlanStatus['startsOn']> {
  const oneClick = standing.state === 'pending' && services.preferences.settings().oneClick
  const model = oneClick ? await subject.session.model() : unsettledRunIn(standing)?.attempts[0]?.model
  return model && { name: await nameOfModel(services.dsh, model), effort: model.effort }
}
