import { describe, expect, test } from 'vitest'
import { headingsOf, outline } from '../../../host/plan/markdown/outline.ts'
import { phaseTexts } from '../../../host/plan/markdown/spans.ts'
import { divide } from '../../../host/plan/phases/division.ts'
import { partsOf } from '../../../host/revision/plan-file.ts'
import { SAMPLES } from './samples.ts'

test.each(SAMPLES)('$file is read exactly, however it was saved', ({ file: _file, text, ...labels }) => {
  const found = outline(text)
  const { phases } = found
  const where = (key: 'done' | 'deferred' | 'approval') => phases.flatMap((phase, index) => (phase[key] ? index : []))
  expect({
    phases: phases.map(({ line }) => line),
    done: where('done'),
    deferred: where('deferred'),
    approvals: where('approval'),
    checks: Object.fromEntries(phases.flatMap(({ check }, index) => (check ? [[index, check]] : []))),
  }).toEqual(labels)
  expect(found.gaps).toBeUndefined()
  expect(outline(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(found)
  expect(outline(text.replaceAll('\n', ' \n'))).toEqual(found)
})

const statusOfFirst = (plan: string) => {
  const { done, deferred } = outline(plan).phases[0]!
  return done ? 'done' : deferred ? 'deferred' : 'open'
}

describe.each(
  Object.entries({
    done: [
      'Phase 1: A (done)',
      'Phase 1: A [COMPLETED]',
      'Phase 1: A - Complete (2026-01-02)',
      'Phase 1: A ✅ COMPLETE',
      '✅ Phase 1: A',
      'Phase 1 (done)',
      'Phase 1: A\n✅ Done',
      'Phase 1: A\n**Completed:** 2026-01-04',
      'Phase 1: A\n**Priority:** P1 | **Status:** Done',
      'Phase 1: A (not blocking) ✅',
      '[x] Phase 1: A',
      '~~Phase 1: A~~',
      'Phase 1: 存储【已完成】',
      'Phase 1: 存储（已做完）',
      'Phase 1: A\nStatus: done\n- [ ] a',
      'Phase 1: A\n> **Status**: ✅ Shipped',
      'Phase 1: A\n**Goal:** B\n**Status:** Implemented in #12',
      'Phase 1: A\n状态：已完成',
      'Phase 1: A\n1. [x] a\n   - [X] b',
      'Phase 1: A\n### Task 1.1: B ✅\n### Task 1.2: C (done)',
      'Phase 1: A\n- [x] a\n<!--\n- [ ] b\n-->',
    ],
    deferred: [
      'Phase 1: A (future)',
      'Phase 1: A — post-MVP',
      'Phase 1: A\nStatus: Deferred',
      'Phase 1: 后续优化',
      'Phase 1: A (for later)',
      'Phase 1: A (not now)',
      ...['以后再做', '以后', '将来', '暂不做', '不做', '本期不做', '下期', '留待以后'].map(
        label => `Phase 1: 导出（${label}）`,
      ),
    ],
    open: [
      'Phase 1: Complete the form',
      'Phase 1: Done',
      'Phase 1: A\n**Done:**\n- it works',
      'Phase 1: A\nDone in one commit, with tests.',
      'Phase 1: A\nStatus: [ ] Complete',
      'Phase 1: Form - complete rewrite',
      'Phase 1: Future-proof the API',
      'Phase 1: Deferred loading',
      'Phase 1: Backlog view',
      'Phase 1: 完成登录',
      'Phase 1: 订单取消',
      'Phase 1: 迁移（不做兼容处理）',
      'Phase 1: 以后端为准同步数据',
      'Phase 1: 导出\n状态：以后端为准',
      'Phase 1: A (not done)',
      'Phase 1: A (2/5 done)',
      'Phase 1: A (80% complete)',
      'Phase 1: A\nStatus: Not started',
      'Phase 1: A\nStatus: Complete / In progress / Blocked',
      'Phase 1: A\n状态：未完成',
      'Phase 1: A\n- Return\n  - status: done',
      'Phase 1: A\n### Task 1\nStatus: done\n### Task 2',
      'Phase 1: A\n### Task 1.1: B ✅\n### Task 1.2: C',
      'Phase 1: A\n- [x] a\n  - [ ] b',
      'Phase 1: A\n- [x] a\n- [~] b',
      'Phase 1: A\n- [x](x.md)',
      'Phase 1: A\n```\n- [x] a\nStatus: done\n```',
      'Phase 1: A\nAcceptance:\n- ✅ it works',
    ],
  }),
)('a phase is %s', (status, phases) => {
  test.each(phases)('%j', phase => expect(statusOfFirst(`# P\n## ${phase}\n## Phase 2: Z`)).toBe(status))
})

test.each([
  ['## Progress\n- ✅ Phase 1\n- Phase 2', 'done'],
  ['## Progress\n- Phase 1: complete', 'done'],
  ['## Progress\n- [x] Store', 'done'],
  ['| # | Name | Status |\n|-|-|-|\n| 1 | Store | Done |', 'done'],
  ['| Status | Phase |\n|-|-|\n| ✅ | Phase I |', 'done'],
  ['| Phase | Status |\n|-|-|\n| 1 | On hold |', 'deferred'],
  ['| Phase | Parallel |\n|-|-|\n| Phase 1 | ✅ |', 'open'],
  ['| # | Risk | Status |\n|-|-|-|\n| 1 | Loss | Done |', 'open'],
  ['## Progress\n- [x] Phase 1: the table\n- [ ] Phase 1: the index', 'open'],
  ['## Progress\n- [x] Task 1', 'open'],
  ['**Status:** Phases 1–2 complete', 'done'],
  ['**Status:** Phase 2 done, Phase 1 in progress', 'open'],
  ['## Progress\n- [x] Added the table\n- [x] Added routes\n## Plan of Work', 'done'],
  ['## Progress\n- [x] Research\n- [x] Wrote this plan\n## Plan of Work', 'open'],
  ['## Success criteria\n- ✅ Phase 1 is fast', 'open'],
])('the summary %j leaves a phase %s', (summary, status) => {
  expect(statusOfFirst(`# P\n${summary}\n## Phase 1: Store\n## Phase 2: API`)).toBe(status)
})

test('a tick among ornaments is one of them', () => {
  expect(statusOfFirst('## ✅ Phase 1: Tests\n## 🚀 Phase 2: Launch')).toBe('open')
  expect(statusOfFirst('## ✅ Phase 1: Tests\n## 🚧 Phase 2: Launch')).toBe('done')
})

test.each([
  [
    ['Phase 1', 'Phase 2', 'Phase 4', 'Phase 8'],
    ['3', '5–7'],
  ],
  [['Phase 2', 'Phase 3'], ['1']],
  [['第一阶段', '第三阶段'], ['2']],
  [['Phase I', 'Phase III'], ['2']],
  [['Phase A', 'Phase C'], ['B']],
  [['Phase 3.1', 'Phase 3.3'], ['3.2']],
  [['Phase 0', 'Phase 1', 'Phase 1.5', 'Phase 2a', 'Phase 2b', 'Phase 3.1', 'Phase 4'], undefined],
  [['Phase 9', 'Phase 10', 'Phase 999'], undefined],
])('%j lack %j', (titles, gaps) => {
  expect(outline(titles.map(title => `## ${title}`).join('\n')).gaps).toEqual(gaps)
})

describe('work that is in no phase', () => {
  const plan = [
    '# P',
    '- [ ] Phase 1: A',
    '## Phase 1: A',
    '### Table',
    '### Index',
    '### Seed',
    '## Clean up',
    '- [x] Old',
    '- [ ] Drop the **flag**',
    '- [ ] Run `npm test`',
    '## Phase 2: B',
  ].join('\n')

  test('is counted, without the boxes of a summary', () => {
    expect(outline(plan).strayBoxes).toEqual({ count: 2, line: 9, text: 'Drop the flag' })
  })

  test('becomes a phase at its heading', () => {
    expect(headingsOf(plan).map(({ line }) => line)).toEqual([3, 4, 5, 6, 7, 11])
    const { phases, strayBoxes } = outline(plan, [7])
    expect(phases[1]).toEqual({ title: 'Clean up', line: 7, check: 'npm test' })
    expect(strayBoxes).toBeUndefined()
    expect(divide(plan, [[1], [2]], [7])).toEqual({
      phases: [[{ title: 'Clean up', line: 7 }], [{ title: 'Phase 2: B', line: 11 }]],
      skipped: [{ title: 'Phase 1: A', line: 3 }],
    })
  })

  test('cannot start where there is no heading', () => {
    expect(() => divide(plan, [[0]], [8])).toThrow('bad-request')
  })

  test('a phase that starts inside another takes the rest of it', () => {
    expect(phaseTexts(plan, [3, 5, 11]).map(({ text }) => text)).toEqual([
      '## Phase 1: A\n### Table',
      '### Index\n### Seed',
      '## Phase 2: B',
    ])
  })
})

test('a file keeps its front matter only if that lists to-dos', () => {
  const withTodos = '---\ntodos:\n  - a\n  - b\n---\n\n# P'
  expect(partsOf(withTodos)).toEqual({ head: '', plan: withTodos })
  expect(partsOf('---\ntodos: []\n---\n\n# P').plan).toBe('# P')
})

test('a phase that is started by hand fills one gap', () => {
  const plan = ['Phase 1', 'Phase 2', 'Wire it up', 'Phase 5'].map(title => `## ${title}`).join('\n')
  expect([outline(plan).gaps, outline(plan, [3]).gaps]).toEqual([['3', '4'], ['4']])
})
