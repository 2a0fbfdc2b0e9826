/** For the soak: an automatic run whose checks fail before they pass, with a provider that fails too. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SHORTEST_DELAY } from '../../dsh/choices.ts'
import type { Dsh } from '../../dsh/dsh.ts'
import type { ModelRequest, Reply } from '../../dsh/model.ts'
import { eachPhase, finishPhase, phasedPlan, phaseIn, runsOf, runWith } from '../../dsh/phases.ts'
import { bash, BROKEN, news, streamed } from '../../dsh/script.ts'
import type { Session } from '../../dsh/session.ts'
import { until } from '../../dsh/until.ts'
import type { Scenario, Trial } from './kills.ts'
import { faultsOf } from './phases.ts'

const MARK = 'The checks must pass. 检查必须通过。'
const LOG = 'checks.log'

/** It takes a while, so that kills fall inside it, and keeps a record that does not depend on the plugin's. */
const checkOf = (phase: number) => `sleep 0.4; test -f mended-${phase} && echo passed ${phase} >> ${LOG}`

/** Each phase's executor meets this once, at its second request. */
const MISHAPS: Record<number, Reply> = { 1: BROKEN.invalidJson, 2: BROKEN.maxTokens, 3: BROKEN.closedMidway }

function executor(request: ModelRequest, phase: number): Reply {
  const latest = news(request).at(-1)!
  if (!request.messages.some(({ role }) => role === 'assistant')) {
    const isOutage = phase === 2 && !request.text.includes('Great Plan: ')
    return isOutage
      ? { error: { status: 429, message: 'Slow down.', retryAfter: SHORTEST_DELAY } }
      : bash(`echo began ${phase} >> ${LOG}`)
  }
  if (latest.text.includes('The check failed')) return bash(`touch mended-${phase}`)
  return latest.text.startsWith('Recorded.') ? { text: 'Over.' } : finishPhase()
}

function wentOnUnchecked({ workspace }: Session): boolean {
  const lines = readFileSync(join(workspace.path, LOG), 'utf8').split('\n')
  const passedBefore = (phase: number, end?: number) => lines.slice(0, end).includes(`passed ${phase}`)
  return !(passedBefore(1, lines.indexOf('began 2')) && passedBefore(2, lines.indexOf('began 3')) && passedBefore(3))
}

/** Resumes the run, and clicks what the tab offers, but never Mark done. It does not wait a closed stream out. */
async function seeThrough(planner: Session): Promise<void> {
  const { api } = planner.dsh
  for (let clicks = 0; clicks < 10; clicks++) {
    const { ref, state, can, canResume } = await until('a pause', () =>
      runsOf(planner).then(([run]) => (run.needsUser || ['done', 'retrying'].includes(run.state)) && run),
    )
    if (state === 'done') return
    if (can.retry) await api.ask('run.start', { slot: can.retry })
    if (canResume) await api.ask('run.resume', { run: ref })
    else if (can.continue !== null) await api.ask('run.continue', { run: ref, position: can.continue })
    await api.ask('run.automatic', { run: ref, on: true })
  }
}

async function prepare(dsh: Dsh): Promise<Trial> {
  const planner = await dsh.session()
  const review = await planner.plan({ plan: phasedPlan(), steps: [] })
  const checks = [1, 2, 3].map(checkOf)
  const request = { review, route: 'fresh', phases: eachPhase(), automatic: true, note: MARK, checks }
  const unlucky = new Set<string>()
  dsh.model.on({}, asked => {
    if (!asked.text.includes(MARK)) return undefined
    const isDue = asked.messages.some(({ role }) => role === 'tool') && !unlucky.has(asked.sessionId)
    if (isDue) unlucky.add(asked.sessionId)
    return isDue ? MISHAPS[phaseIn(asked)!] : streamed(executor(asked, phaseIn(asked)!))
  })
  return {
    async start() {
      await dsh.api.get('execute', request)
      const { ref } = await runWith(planner, { state: 'retrying', position: 2 })
      await dsh.api.get('run.continue', { run: ref, position: 2 })
      await runWith(planner, { state: 'done' })
    },
    async finish() {
      const standing = await until('recovery', () =>
        planner.standing().then(found => found.state !== 'working' && found),
      )
      const [run] = await runsOf(planner)
      if (standing.state !== 'executed')
        await (standing.state === 'reopenable' ? dsh.api.get('execute', request) : dsh.api.get('retry', { review }))
      await seeThrough(planner)
      const outcome = run?.phases[run.position].lastCheck?.outcome
      return {
        found: run
          ? `${run.state}, check ${outcome === 'stopped' ? 'cut off' : (outcome ?? 'not run')}`
          : standing.state,
        faults: [
          ...(await faultsOf(planner, MARK)),
          ...(wentOnUnchecked(planner) ? ['went on unchecked' as const] : []),
        ],
      }
    },
  }
}

export const CHECK_SCENARIOS: Scenario[] = [{ name: 'checks and an outage', prepare }]
