/** A phase's check, and sending a waiting executor on. */
import * as v from 'valibot'
import { answer } from './activity.ts'
import type { LeftOff } from './check-proposal.ts'
import { index } from './requests.ts'
import { runRef } from './progress.ts'

const ofPhase = { run: runRef, position: index }

export const checkRequests = {
  'run.checkOffer': v.object(ofPhase),
  'run.check': v.object({ ...ofPhase, command: v.string() }),
  'run.stopCheck': v.object(ofPhase),
  'run.checkAgain': v.object({ run: runRef }),
  'run.restoreTests': v.object(ofPhase),
  'run.acceptTests': v.object(ofPhase),
  'run.checkLog': v.object({ run: runRef, id: v.pipe(v.string(), v.regex(/^\d{1,16}-[\da-f]{8}$/)) }),
  'run.continue': v.object(ofPhase),
  'run.resume': v.object({ run: runRef }),
  'run.answer': v.object({ ...ofPhase, callId: v.string(), answers: v.array(answer) }),
}

export interface CheckResults {
  /** What the plan gives as this phase's check, or ''. Nothing runs. */
  'run.checkOffer': { command: string; leftOff?: LeftOff[] }
  /** Answers once the command has begun. `Phase.lastCheck` tells the rest. */
  'run.check': null
  'run.stopCheck': null
  /** Runs every phase's check on the files as they are. It answers once that has begun, and `Run.finalCheck` tells the rest. */
  'run.checkAgain': null
  /** Puts back the tests that hold the phase, and checks again. If that fails, the executor is sent on. */
  'run.restoreTests': null
  /** Lets the phase count with its tests as they are. */
  'run.acceptTests': null
  /** The whole log that a `CheckResult` of this run names. One above `LIMITS.checkLogBytes` is refused, never cut. */
  'run.checkLog': { text: string }
  /** Sends the executor of `can.continue` on, in its own session. */
  'run.continue': null
  /** Gets a run with `canResume` going again as it was before the restart. */
  'run.resume': null
  /** Answers each of the questions that the phase's status has as `asked`. */
  'run.answer': null
}
