/** The user comments on a run's changes, or takes back the phase that their comments became. */
import { isDeepStrictEqual } from 'node:util'
import { LIMITS, type LineComment, type RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { requireFits } from '../../session/requirements.ts'
import { withComment } from '../model/fixes.ts'
import { currentOffers } from '../start/draft.ts'
import { steer, type SteeringServices } from './steer.ts'

export async function saveComment(services: SteeringServices, ref: RunRef, comment: LineComment): Promise<void> {
  requireFits(comment.text, LIMITS.commentChars, 'comment-too-long')
  await steer(services, ref, async (run, lock) => {
    if (run.forgotten) throw new Refusal('run-changed')
    // A window may repeat a comment that another has sent meanwhile. With other words, it is a new comment.
    if (run.fixes?.some(({ comments }) => comments.some(sent => isDeepStrictEqual(sent, comment)))) return
    const count = withComment(run, comment).comments!.length
    if (count > Math.max(LIMITS.comments, run.comments?.length ?? 0))
      throw new Refusal('too-many-line-comments', { limit: LIMITS.comments })
    await services.engine.dispatch(ref, { type: 'commented', comment }, lock)
  })
}

export function withdrawFixes(services: SteeringServices, ref: RunRef, position: number): Promise<void> {
  return steer(services, ref, async (run, lock) => {
    if (currentOffers(services.runs, run).withdrawFixes !== position) throw new Refusal('run-changed')
    await services.engine.dispatch(ref, { type: 'fixes-withdrawn' }, lock)
  })
}
