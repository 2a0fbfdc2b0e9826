/** A plan in phases, an executor that carries one out, and a way to follow the run without a browser. */
import type { Dsh } from './dsh.ts'
import type { ModelRequest, Reply } from './model.ts'
import { bash, call, lastCall, MARKER_FILE, news, startsExecution } from './script.ts'
import type { Session } from './session.ts'
import { until } from './until.ts'

const TITLES = ['Parser', 'Store', 'Page']

export const phasedPlan = (count = 3) => `# Build it in phases

## Background

Leave \`README.md\` as it is.
${Array.from(
  { length: count },
  (_, index) => `
## Phase ${index + 1}: ${TITLES[index] ?? `Piece ${index + 1}`}

Append to \`${MARKER_FILE}\`.
`,
).join('')}`

export const eachPhase = (count = 3) => Array.from({ length: count }, (_, index) => [index])

export const finishPhase = (status = 'done', notes = 'Nothing to add.') => call('finish_phase', { status, notes })

/** Which phase the executor was told is its own, from 1. */
export function phaseIn({ text }: ModelRequest): number | undefined {
  const found = /(?:Yours is|你负责的是) (\d+)[\d–+]*\//.exec(text)
  return found ? Number(found[1]) : undefined
}

/** Appends its number to the marker file, so that a doubled or skipped phase shows, and reports. */
export function phaseScript(request: ModelRequest): Reply | undefined {
  const phase = phaseIn(request)
  if (phase === undefined) return undefined
  if (startsExecution(request)) return bash(`echo ${phase} >> ${MARKER_FILE}`)
  const reported = lastCall(request)?.name === 'finish_phase' && news(request).at(-1)?.role === 'tool'
  return reported ? { text: `Phase ${phase} is over.` } : finishPhase('done', `Notes of phase ${phase}.`)
}

/** This phase's replies, in place of the usual ones. An earlier test's executor may still be talking, and gets none. */
export function phaseSays(dsh: Dsh, phase: number, ...replies: (Reply | Promise<Reply | void>)[]): void {
  const executors = new Set<string>()
  dsh.model.on({}, request => {
    if (phaseIn(request) === phase && startsExecution(request)) executors.add(request.sessionId)
    return executors.has(request.sessionId) ? replies.shift() : undefined
  })
}

export const runsOf = async ({ dsh, id }: Session): Promise<any[]> =>
  (await dsh.api.get('runs', { sessionId: id })).runs

/** Waits until the session's newest run has these values. */
export function runWith(session: Session, wanted: { state: string; position?: number }): Promise<any> {
  return until(`a run with ${JSON.stringify(wanted)}`, async () => {
    const [run] = await runsOf(session)
    return run && Object.entries(wanted).every(([key, value]) => run[key] === value) && run
  })
}

/**
 * Waits until the session's newest run has taken every step that is due. A request that it refuses waits for the same
 * lock.
 */
export async function atRest(session: Session): Promise<void> {
  const [{ ref }] = await runsOf(session)
  await session.dsh.api.ask('run.markDone', { slot: { run: ref, position: 99, attempt: 0 } })
}

export async function startPhased(dsh: Dsh, request: object = {}, count = 3) {
  const planner = await dsh.session()
  const review = await planner.plan({ plan: phasedPlan(count), steps: [] })
  const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(count), ...request })
  return { planner, review, first: planner.sibling(sessionId) }
}
