/** One function for each endpoint about comments on a run's changes. */
import type { CommentResults } from '../contract.ts'
import { saveComment, withdrawFixes } from '../runs/steering/comments.ts'
import type { SteeringServices } from '../runs/steering/steer.ts'
import type { Handlers } from './dispatch.ts'

export function commentHandlers(services: SteeringServices): Handlers<keyof CommentResults> {
  return {
    'run.comment': ({ run, comment }) => saveComment(services, run, comment).then(() => null),
    'run.withdrawFixes': ({ run, position }) => withdrawFixes(services, run, position).then(() => null),
  }
}
