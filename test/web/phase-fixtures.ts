import type { AgainOffer, LeftOff, PhaseOffer, SaidEarlier } from '../../host/contract.ts'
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
