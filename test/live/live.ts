// The provider's own model plans a small change in the sample workspace, and runs it in checked phases.
import './require-key.ts'
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { totalTokens } from '../../host/contract/usage.ts'
import { makeRepository } from '../dsh/demo.ts'
import { Dsh } from '../dsh/dsh.ts'
import { eachPhase, runsOf } from '../dsh/phases.ts'
import type { Review, Session } from '../dsh/session.ts'
import { until } from '../dsh/until.ts'

const REQUEST =
  'Add a --shout flag to greet.mjs, so that `node greet.mjs Ada --shout` prints "HELLO, ADA!". Plan exactly two ' +
  'phases, each with a check: first the flag, then a line on its use in README.md. Add no dependencies, and ask me nothing.'

const PATIENCE_MS = 15 * 60_000
const TOKEN_LIMIT = 2_000_000

/** Nobody is there to answer, so the planner's questions go back to it. */
async function plan(planner: Session): Promise<Review> {
  await planner.command(`/plan ${REQUEST}`)
  async function submitted(): Promise<Review | undefined> {
    const { plan } = await planner.dsh.api.get('status', { sessionId: planner.id })
    if (plan) return plan.review
    const [end] = planner.events('turn/end')
    if (end) assert.fail(`The planner ended its turn with no plan: ${JSON.stringify(end.data.reason)}`)
    const question = planner.dsh.api.questions().find(({ questions }) => questions[0]!.detail === undefined)
    if (question) await planner.dsh.api.respond(question, { selected: [], custom: 'Decide for yourself.' })
  }
  return until('a plan', submitted, PATIENCE_MS)
}

async function checksOf({ dsh }: Session, review: Review): Promise<string[]> {
  const { found } = (await dsh.api.get('preview', { review })).phases
  assert.ok(found.length >= 2, 'The plan has no phases.')
  for (const { title, check } of found) {
    assert.ok(check, `"${title}" has no check.`)
    console.log(`  ${title}\n    Check: ${check}`)
  }
  return found.map(({ check }: any) => check)
}

async function finished(planner: Session): Promise<any> {
  const [run] = await runsOf(planner)
  if (run.state === 'done') return run
  const { report, lastCheck } = run.phases[run.position]
  const why = JSON.stringify({
    state: run.state,
    reason: run.reason,
    failure: run.failure ?? run.trouble,
    report,
    lastCheck,
  })
  assert.ok(!run.needsUser, `The run waits for a person at phase ${run.number}: ${why}`)
}

function assertDisk({ workspace: { path } }: Session, readmeBefore: string): void {
  // A model wrote this program, so it may read the workspace and do nothing else.
  const greet = (...args: string[]) =>
    execFileSync(process.execPath, ['--permission', `--allow-fs-read=${path}`, 'greet.mjs', ...args], {
      cwd: path,
      env: {},
      encoding: 'utf8',
      timeout: 10_000,
    })
  assert.equal(greet('Ada', '--shout'), 'HELLO, ADA!\n', 'greet.mjs does not shout.')
  assert.equal(greet('Ada'), 'Hello, Ada!\n', 'greet.mjs no longer greets as it did.')
  const added = readmeIn(path)
    .split('\n')
    .filter(line => !readmeBefore.includes(line))
  assert.match(added.join('\n'), /--shout/, 'README.md says nothing new of the flag.')
}

const readmeIn = (directory: string) => readFileSync(join(directory, 'README.md'), 'utf8')

function assertReports({ phases, usage }: any, checks: string[]): void {
  for (const [position, { number, report, lastCheck }] of phases.entries()) {
    assert.equal(report?.status, 'done', `Phase ${number} has no report of done.`)
    assert.ok(report.notes.trim(), `Phase ${number} left no notes.`)
    assert.deepEqual([lastCheck?.command, lastCheck?.outcome], [checks[position], 'passed'])
    const { models } = usage.attempts.find((attempt: any) => attempt.position === position)
    const isReported = models.some(({ input, cached, output }: any) => input + cached > 0 && output > 0)
    assert.ok(isReported, `The provider reported no usage for phase ${number}.`)
    console.log(`  Phase ${number}: check passed. ${report.notes}\n    Tokens: ${JSON.stringify(models)}`)
  }
}

const dsh = new Dsh({ realModel: true, instruments: false })
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void dsh.dispose().finally(() => process.exit(1)))
try {
  await dsh.install()
  await dsh.start()
  // A team of explorers would cost more than this change is worth.
  await dsh.api.get('settings.update', { brainstorming: false })
  const planner = await dsh.session()
  const readme = readmeIn(planner.workspace.path)
  makeRepository(planner.workspace.path)

  console.log('Planning…')
  const review = await plan(planner)
  const checks = await checksOf(planner, review)

  console.log('Running…')
  const phases = eachPhase(checks.length)
  await dsh.api.get('execute', { review, route: 'fresh', phases, checks, automatic: true, tokenLimit: TOKEN_LIMIT })
  const run = await until('the run to finish', () => finished(planner), PATIENCE_MS)
  assertReports(run, checks)
  assertDisk(planner, readme)
  console.log(`Passed: ${checks.length} checked phases, ${totalTokens(run.usage.attempts)} tokens in their sessions.`)
} finally {
  await dsh.dispose()
}
