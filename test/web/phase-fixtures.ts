import type { AgainOffer, CheckResult, Checkout, LeftOff, PhaseOffer, SaidEarlier, Trial } from '../../host/contract.ts'
import { arrange, type Phasing } from '../../web/plan/phasing.ts'

export const halfDone: PhaseOffer = {
  found: [
    { title: 'Phase 1: Schema', line: 3, done: true, check: 'npm run migrate:check' },
    { title: 'Phase 2: Store', line: 9, check: 'npm test -- store', approval: true },
    { title: 'Phase 3: 页面', line: 15, check: 'cd web && npm test' },
    { title: 'Phase 4: Docs', line: 21 },
    { title: 'Backlog', line: 27, deferred: true },
  ],
  proposal: { check: 'npm test' },
  obstacle: null,
}

export const leftOff: LeftOff[] = [
  { command: './gradlew spotlessApply', reason: 'changes-files', precedes: './gradlew test' },
  { command: 'grep -c "旧名称" src/main/kotlin/com/example/store/LegacyStoreMigration.kt', reason: 'finds-nothing' },
]

export const allDone = { found: halfDone.found.slice(0, 2).map(({ title, line }) => ({ title, line, done: true })) }

export const omissions = {
  headings: [
    { title: 'Background', line: 1 },
    { title: 'Wire it up', line: 12 },
  ],
  gaps: ['5', '7–9'],
  strayBoxes: { count: 2, line: 13, text: 'Add the <b>route</b>' },
}

export const untouched = { plan: '' }
export const joined = { plan: '', joins: { 15: true } }

export const arranged = (phasing: Phasing, offer?: Partial<PhaseOffer>) =>
  arrange({ ...halfDone, ...offer }, phasing, untouched)

export const said: SaidEarlier[] = [
  { id: 'continue', phase: '1', text: 'continue', images: 0, ticked: true },
  { id: 'cents', phase: '1', text: 'Round to cents.', images: 0, ticked: true },
]

export const again: AgainOffer = {
  ...halfDone,
  planDigest: 'digest',
  before: { sessions: [[9, 15], [21]], skipped: [3, 27], starts: [], checks: ['make both', ''], pauseAfter: [0] },
}

export const checkout: Checkout = {
  branch: 'retry-uploads',
  uncommitted: { count: 5, paths: ['notes/', 'src/queue.ts', '说明.md'] },
}

export const trialOf = (command: string, result?: Partial<CheckResult>): Trial => ({
  id: `trial of ${command}`,
  run: { sessionId: 'source', planSeq: 4, number: 0 },
  result: { command, outcome: 'passed', exitCode: 0, output: '', cut: false, at: 0, ms: 600_000, ...result },
})

export const tried = [
  trialOf('npm run lint'),
  trialOf('npm test', { outcome: 'failed', exitCode: 1, output: 'not ok 2 - <b>商店</b>' }),
  trialOf('pytest', { outcome: 'missing', exitCode: 127, output: 'bash: pytest: command not found' }),
  trialOf('make e2e', { outcome: 'timeout', exitCode: null }),
  trialOf('go test', { noTests: true }),
].map(trial => ({ command: trial.result.command, trial }))
