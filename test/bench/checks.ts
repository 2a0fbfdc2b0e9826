/**
 * `npm run bench:checks -- [--rounds n]`: what a check adds to its command's own time. Reports with and without a check
 * take turns in one DSH, each timed from the model's call to its next request.
 */
import { execFileSync } from 'node:child_process'
import { parseArgs } from 'node:util'
import { startDsh } from '../dsh/dsh.ts'
import { DSH_VERSION } from '../dsh/release.ts'
import { finishPhase, phaseIn, runWith, startPhased } from '../dsh/phases.ts'
import { bash, lastCall } from '../dsh/script.ts'
import { median, report } from './report.ts'

const ROUNDS = Number(parseArgs({ options: { rounds: { type: 'string', default: '15' } } }).values.rounds)
if (!Number.isInteger(ROUNDS) || ROUNDS < 1) throw new Error('--rounds takes a whole number from 1.')
const COMMAND = 'node -e 0'

const dsh = await startDsh()

async function timeOfReport(check: string): Promise<number> {
  const { planner, first } = await startPhased(dsh, { checks: [check, ''] }, 2)
  const { phases } = await runWith(planner, { state: 'waiting' })
  if (check && phases[0].lastCheck?.outcome !== 'passed') throw new Error('The check did not pass.')
  const [reporting, closing] = first.requests().slice(-2)
  return closing!.at - reporting!.at
}

function timeOfCommand(): number {
  const start = performance.now()
  execFileSync('bash', ['-c', COMMAND])
  return performance.now() - start
}

try {
  // A step of work comes first, so that the hand-off's own writes are over before the report.
  dsh.model.on({}, request => {
    if (phaseIn(request) === undefined) return undefined
    const last = lastCall(request)?.name
    if (last === undefined) return bash('true')
    return last === 'bash' ? finishPhase() : { text: 'Over.' }
  })
  await timeOfReport(COMMAND)
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({ unchecked: await timeOfReport(''), checked: await timeOfReport(COMMAND), alone: timeOfCommand() })
  }
  const [unchecked, checked, alone] = (['unchecked', 'checked', 'alone'] as const).map(key =>
    median(rounds.map(round => round[key])),
  ) as [number, number, number]
  report([
    { name: 'A report with no check', value: unchecked, unit: ' ms' },
    { name: `A report checked by "${COMMAND}"`, value: checked, unit: ' ms' },
    { name: 'That command alone', value: alone, unit: ' ms' },
    { name: 'What the check adds', value: checked - unchecked - alone, unit: ' ms' },
  ])
  console.log(`\nDSH ${DSH_VERSION}. Times are medians of ${ROUNDS}.`)
} finally {
  await dsh.dispose()
}
