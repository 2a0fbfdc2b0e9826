import fc from 'fast-check'
import { expect, test } from 'vitest'
import { normalized, readDocument } from '../../../host/plan/markdown/blocks.ts'
import { changesBetween, diff, passagesOf, within } from '../../../host/plan/markdown/diff.ts'
import { patchBetween } from '../../../host/plan/markdown/patch.ts'
import { sectionsOf } from '../../../host/plan/markdown/sections.ts'

const written = passages =>
  passages.map(
    ({ kind, spans }) =>
      `${kind}: ${spans
        .map(({ text, change }) => (change === 'added' ? `{+${text}}` : change ? `{-${text}}` : text))
        .join('')
        .trim()}`,
  )
const changes = (before, after) => written(changesBetween(before, after))

const STEPS = [
  'Add the table.',
  'Write to both stores.',
  'Backfill live sessions. Do not delete the Redis keys.',
  'Read from Postgres.',
  'Watch the errors.',
  'Remove the flag.',
]
const NEXT = ['Take a backup.', ...STEPS.map(step => step.replace('not ', ''))]
const FORMS = {
  list: (step, number) => `${number}. ${step}\n\n`,
  tight: (step, number) => `${number}. ${step}\n`,
  headings: (step, number) => `### Step ${number}\n\n${step}\n\n`,
  titles: (step, number) => `### Step ${number}: ${step}\n\n- Run the tests\n\n`,
  bold: (step, number) => `**Step ${number}:** ${step}\n\n`,
  chinese: (step, number) => `${number}、${step}\n`,
  lone: (step, number) => `## ${number} ${step}\n\n`,
  table: (step, number) => `| ${number} | ${step} |\n`,
}
const planOf = (steps, form) => `# Plan\n\n${steps.map((step, index) => form(step, index + 1)).join('')}`

test.each(Object.entries(FORMS))('a new first step and a dropped "not" are all that is marked: %s', (_name, form) => {
  const found = changes(planOf(STEPS, form), planOf(NEXT, form)).filter(passage => !passage.startsWith('heading'))
  expect(found).toHaveLength(2)
  expect(found[0].replace(/\s+- Run the tests/, '')).toBe(
    `added: ${form('Take a backup.', 1)
      .replace(/\s+- Run the tests/, '')
      .trim()}`,
  )
  expect(found[1].match(/\{.*?\}/g)).toEqual(['{-not }'])
})

test('in Chinese, one dropped character is marked alone', () => {
  expect(
    changes(
      '## 第一步：建表\n\n新增会话表。\n\n## 第二步：回填\n\n回填在线会话，不删除 Redis 键。',
      '## 第一步：备份\n\n先做快照。\n\n## 第二步：建表\n\n新增会话表。\n\n## 第三步：回填\n\n回填在线会话，删除 Redis 键。',
    ),
  ).toEqual([
    'added: ## 第一步：备份\n\n先做快照。',
    'heading: ## 第三步：回填',
    'changed: 回填在线会话，{-不}删除 Redis 键。',
  ])
})

test.each([
  ['a removed section', '## A\n\nOne.\n\n## B\n\nTwo.\n', '## B\n\nTwo.\n', ['removed: ## A\n\nOne.']],
  ['a moved step', '1. Aa\n2. Bb\n3. Cc\n', '1. Cc\n2. Aa\n3. Bb\n', ['moved-here: 1. Cc', 'moved-away: 3. Cc']],
  ['a quantity that opens an item', '- 2.5 GB at most', '- 3.5 GB at most', ['changed: - {-2}{+3}.5 GB at most']],
  ['a version in a heading', '## Python 2', '## Python 3', ['changed: ## Python {-2}{+3}']],
  [
    'a value that opens a row',
    '| 30 | seconds to wait |',
    '| 90 | seconds to wait |',
    ['changed: | {-30}{+90} | seconds to wait |'],
  ],
  ['indentation in code', '```\nif a:\n  b()\n```', '```\nif a:\nb()\n```', ['changed: {-  }b()']],
  ['an emoji', 'Ship it 👍🏻 now', 'Ship it 👍🏿 now', ['changed: Ship it {-👍🏻}{+👍🏿} now']],
  ['line endings, a BOM and wrapping', '# A\n\none two\n', '\uFEFF# A\r\n\r\n\r\none\r\ntwo', []],
])('%s', (_name, before, after, expected) => {
  expect(changes(before, after)).toEqual(expected)
})

test.each([
  ['1. Batch 500 rows', '1. Batch 50000 rows', ['changed: 1. Batch {-500}{+50000} rows']],
  ['- Day 30: delete the backups', '- Day 3: delete the backups', ['changed: - Day {-30}{+3}: delete the backups']],
  ['PR #1234', 'PR #1299', ['changed: PR #{-1234}{+1299}']],
  ['第 30 天', '第 3 天', ['changed: 第 {-30}{+3} 天']],
  ['2026. Then stop', '2027. Then stop', ['changed: {-2026}{+2027}. Then stop']],
  ['Day 1: Aa\nDay 2: Bb\nDay 30: Cc', 'Day 1: Aa\nDay 2: Bb\nDay 3: Cc', ['changed: Day {-30}{+3}: Cc']],
  ['Day 0: Aa\nDay 1: Bb', 'Day 1: Aa\nDay 2: Bb', ['changed: Day {-0}{+1}: Aa', 'changed: Day {-1}{+2}: Bb']],
  ['Day 1: Aa\nDay 30: Cc', 'Day 1: Zz\nDay 2: Aa\nDay 30: Cc', ['added: Day 1: Zz', 'changed: Day {-1}{+2}: Aa']],
  ['- Day 7: Check\n- Day 14: Check', '- Day 14: Check', ['removed: - Day 7: Check']],
  ['- Day 30: Wipe the keys', '- Day 3: Wipe all keys', ['changed: - Day {-30}{+3}: Wipe {-the}{+all} keys']],
  ['- Aa\n- Bb', '1. Aa\n2. Bb', ['changed: {--}{+1.} Aa', 'changed: {--}{+2.} Bb']],
  ['按 `甲乙` 拆分', '按 `甲 乙` 拆分', ['changed: 按 `甲{+ }乙` 拆分']],
  ['```\n甲乙\n```', '```\n甲 乙\n```', ['changed: 甲{+ }乙']],
  ['Split on `a b`', 'Split on `a  b`', ['changed: Split on `a{- }{+  }b`']],
])('%j is not %j', (before, after, expected) => {
  expect(changes(before, after)).toEqual(expected)
})

test.each([
  ['- On staging only:\n  - Aa\n  - Drop it', '- On staging only:\n  - Aa\n- Drop it'],
  ['1. On staging only:\n  - Drop it', '1. On staging only:\n- Drop it'],
  ['- On staging only:\n\t- Drop it', '- On staging only:\n- Drop it'],
  ['- On staging only:\n\n  Drop it', '- On staging only:\n\nDrop it'],
  ['> - On staging only:\n>   - Drop it', '> - On staging only:\n> - Drop it'],
  ['On staging only:\n  • Aa\n  • Drop it', 'On staging only:\n  • Aa\n• Drop it'],
  ['- On staging only:\n  Drop it', '- On staging only:\nDrop it'],
])('what is taken out from under a condition, or put there, is shown: %j', (under, outside) => {
  expect(changes(under, outside).join()).toContain('Drop it')
  expect(changes(outside, under).join()).toContain('Drop it')
})

test.each([
  ['sections with a lone number', '## 1 建表\n## 2 双写', '## 1 New\n## 2 建表\n## 3 双写'],
  ['numbers under numbers', '## 1 Aa\n### 1.1 Bb\n### 1.2 Cc', '## 1 New\n## 2 Aa\n### 2.1 Bb\n### 2.2 Cc'],
  ['digits under Chinese numerals', '## 一、建表\n### 1.1 索引', '## 一、New\n## 二、建表\n### 2.1 索引'],
  ['a list that runs on', '## Aa\n1. Bb\n## Cc\n2. Dd', '## Aa\n1. New\n2. Bb\n## Cc\n3. Dd'],
  ['letters', '## Part A: Aa\n## Part B: Bb', '## Part A: New\n## Part B: Aa\n## Part C: Bb'],
  ['Roman numerals', '## Part I: Aa\n## Part II: Bb', '## Part I: New\n## Part II: Aa\n## Part III: Bb'],
  ['a list that was not renumbered', '1. Aa\n2. Bb\n3. Cc', '1. Aa\n2. New\n2. Bb\n3. Cc'],
  ['other bullets, indents and wrapping', '- Aa bb\n  - Cc', '* Aa\n  bb\n    * Cc\n* New'],
])('only what is new is marked in %s', (_name, before, after) => {
  const found = changes(before, after).filter(passage => !passage.startsWith('heading'))
  expect(found).toEqual([expect.stringMatching(/^added: .*New$/)])
})

const BACKFILL = 'Backfill the sessions table in batches of 500, and do not delete the old keys.'
const EDITED = 'Backfill the sessions table in batches of 5000, and delete the old keys.'
const SIBLING = BACKFILL.replace('sessions', 'users')
const around = (...steps) => [STEPS[0], ...steps, STEPS[3]]
const marksOf = spans => spans.flatMap(({ text, change }) => (change ? text.trim() : []))

test.each(Object.entries(FORMS))('a new step that resembles its edited neighbour is the new one: %s', (_name, form) => {
  for (const steps of [around(SIBLING, EDITED), around(EDITED, SIBLING)]) {
    const [old, now] = [planOf(around(BACKFILL), form), planOf(steps, form)]
    for (const [kind, passages] of [
      ['added', changesBetween(old, now)],
      ['removed', changesBetween(now, old)],
    ]) {
      const changed = passages.filter(passage => passage.kind === 'changed')
      expect(changed.flatMap(({ spans }) => marksOf(spans)).sort()).toEqual(['500', '5000', 'do not'])
      expect(written(passages.filter(passage => passage.kind === kind)).join()).toContain(SIBLING)
    }
  }
})

test('so it is in Chinese', () => {
  const step = (table, rows, not) => `- 分批回填${table}表，每批 ${rows} 行，${not}删除旧的缓存键。\n`
  expect(changes(step('会话', 500, '不要'), step('用户', 500, '不要') + step('会话', 5000, ''))).toEqual([
    'added: - 分批回填用户表，每批 500 行，不要删除旧的缓存键。',
    'changed: - 分批回填会话表，每批 {-500}{+5000} 行，{-不要}删除旧的缓存键。',
  ])
})

test('where either of two steps may be the edit, both are marked against the old one', () => {
  const reworded = EDITED.replace('Backfill', 'Copy').replace('old', 'Redis')
  const passages = changesBetween(planOf(around(BACKFILL), FORMS.list), planOf(around(SIBLING, reworded), FORMS.list))
  const marks = passages.flatMap(({ spans, compared = spans }) => marksOf(compared))
  expect(marks).toEqual(expect.arrayContaining(['users', 'Copy', '5000', 'do not']))
})

test('a step that is moved and edited has its edit marked', () => {
  const [old, now] = [
    [BACKFILL, STEPS[0], STEPS[3]],
    [STEPS[0], STEPS[3], EDITED],
  ].map(steps => planOf(steps, FORMS.list))
  expect(changes(old, now).slice(1)).toEqual([
    `moved-away: 1. ${BACKFILL}`,
    'moved-here: 3. Backfill the sessions table in batches of {-500}{+5000}, and{- do not} delete the old keys.',
  ])
})

test('a section that is moved and edited arrives as one passage', () => {
  const [moved, rest] = ['## Rollout\n\nTurn the flag on for staff.\n\n', '## Steps\n\nOne.\n\nTwo.\n\n']
  expect(changes(moved + rest, rest + moved.replace('staff', 'all staff')).at(-1)).toBe(
    'moved-here: ## Rollout\n\nTurn the flag on for {+all }staff.',
  )
})

test('Chinese may be wrapped anywhere, and only its edits are marked', () => {
  const text = '回填在线会话（约 500 条），不删除 Redis 键，之后运行 `核对脚本` 并且**记录结果**。'
  const wrapped = (whole, at) => `- ${whole.slice(0, at).trimEnd()}\n  ${whole.slice(at).trimStart()}`
  const breaks = whole => [...whole.matchAll(/(?<=[\p{sc=Han}，（）])/gu)].map(({ index }) => index)
  const edited = text.replace('不', '')
  for (const first of breaks(text)) {
    expect(changes(`- ${text}`, wrapped(text, first))).toEqual([])
    for (const second of breaks(edited)) {
      const passages = changesBetween(wrapped(text, first), wrapped(edited, second))
      expect(passages.flatMap(({ spans }) => marksOf(spans))).toEqual(['不'])
    }
  }
})

test.each([
  ['> Do not delete the old keys.', '> Do not\n> delete the\n> old keys.'],
  ['> 不删除旧的键，之后核对。', '> 不删\n> 除旧的键，\n> 之后核对。'],
])('a quote may be wrapped too, and only its edit is marked: %s', (before, after) => {
  expect(changes(before, after)).toEqual([])
  expect(changesBetween(before, `${after}30`).flatMap(({ spans }) => marksOf(spans))).toEqual(['30'])
})

test.each([
  ['> ```\n> cd build\n> rm -r .\n> ```', '> ```\n> cd build rm -r .\n> ```'],
  ['> Keep it.\n> > Drop it.', '> Keep it.\n> Drop it.'],
  ['> - Keep\n> - Drop', '> - Keep - Drop'],
])('lines of a quote that are no mere wrapping count: %j', (before, after) => {
  expect(changes(before, after)).not.toEqual([])
})

test('thousands of edits in one long line are still marked one by one', () => {
  const sentences = Array.from({ length: 4000 }, (_, index) => `第${index}项不可删除，之后核对${index * 7}条记录。`)
  const [{ spans }] = changesBetween(sentences.join(''), sentences.join('').replaceAll('不', ''))
  expect(spans.filter(({ change }) => change)).toEqual(sentences.map(() => ({ text: '不', change: 'removed' })))
})

test('a section has its own changes, and not those of a section added after it', () => {
  const before = '# P\n## A\nKeep the keys.\n## B\nWatch it.'
  const differences = diff(before, '# P\n## A\nKeep all the keys.\n\nMore.\n## New\nText.\n## B\nWatch it.')
  const [, a, b] = sectionsOf(readDocument(before)).map(section => written(passagesOf(within(differences, section))))
  expect(a).toEqual(['heading: ## A', 'changed: Keep {+all }the keys.', 'added: More.'])
  expect(b).toEqual([])
})

const seeded = { seed: 13, numRuns: 400 }
const scraps = fc.array(
  fc.constantFrom(
    '# ',
    '## Step 2',
    '1. ',
    '- ',
    '```',
    '| 1 ',
    '|',
    '> ',
    '---',
    '\n',
    '\n',
    '\n\n',
    '\r\n',
    ' ',
    '  ',
    'a',
    'keys',
    '不',
    '删除',
    '👍🏻',
  ),
  { maxLength: 40, size: 'max' },
)
const drafts = fc
  .tuple(scraps, scraps, scraps, scraps)
  .map(([start, before, after, end]) => [before, after].map(middle => [...start, ...middle, ...end].join('')))

test('the two sides rebuild the two drafts', () => {
  const said = text => text.replace(/[\s\d.*+-]/g, '')
  fc.assert(
    fc.property(drafts, ([before, after]) => {
      const differences = diff(before, after)
      expect(differences.map(difference => difference.before?.text ?? '').join('')).toBe(normalized(before))
      expect(differences.map(difference => difference.after?.text ?? '').join('')).toBe(normalized(after))
      for (const { spans, before, after } of differences.filter(({ kind }) => kind === 'changed')) {
        const without = side =>
          spans
            .filter(({ change }) => change !== side)
            .map(({ text }) => text)
            .join('')
        expect(without('removed')).toBe(after.text.trimEnd())
        expect(said(without('added'))).toBe(said(before.text))
      }
    }),
    seeded,
  )
})

test('an untouched block is never marked, and a touched one always is', () => {
  const step = fc.record({
    words: fc.array(fc.constantFrom('add', 'the', 'keys', 'not', '删除', '会话'), { minLength: 1, maxLength: 8 }),
    fate: fc.constantFrom('kept', 'kept', 'edited', 'added', 'removed'),
  })
  fc.assert(
    fc.property(
      fc.array(step, { maxLength: 30, size: 'max' }),
      fc.constantFrom(...Object.values(FORMS)),
      (steps, form) => {
        const texts = (absent, edit) =>
          steps.flatMap(({ words, fate }, index) =>
            fate === absent ? [] : `${words.join(' ')} ${fate}${index}${fate === 'edited' ? edit : ''}`,
          )
        for (const { kind, before, after } of diff(
          planOf(texts('added', ''), form),
          planOf(texts('removed', ' now'), form),
        )) {
          const fate = /(kept|edited|added|removed)\d/.exec(`${before?.text}${after?.text}`)?.[1]
          if (fate) expect(kind === 'same').toBe(fate === 'kept')
        }
      },
    ),
    seeded,
  )
})

test('a number that changes is marked, unless it counts its place in both drafts', () => {
  const forms = [
    ...Object.values(FORMS),
    (step, number) => `- Day ${number}: ${step}\n`,
    (step, number) => `1. Batch ${number} ${step}\n`,
    (step, number) => `PR #${number} ${step}\n\n`,
    (step, number) => `第 ${number} 天 ${step}\n`,
  ]
  // Null stands for the step's place.
  const number = fc.oneof({ arbitrary: fc.constant(null), weight: 4 }, fc.constantFrom(2, 3, 4, 30, 500))
  const step = fc.record({ numbers: fc.tuple(number, number), absentFrom: fc.constantFrom(-1, -1, -1, 0, 1) })
  fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), fc.constantFrom(...forms), (steps, form) => {
      const [old, now] = [0, 1].map(side =>
        steps
          .map((entry, index) => ({ ...entry, text: STEPS[index] }))
          .filter(({ absentFrom }) => absentFrom !== side)
          .map(({ numbers, text }, index) => ({ text, number: numbers[side] ?? index + 1 })),
      )
      const [before, after] = [old, now].map(side => side.map(({ text, number }) => form(text, number)).join(''))
      const counting = [old, now].every(side => side.every(({ number }, index) => number === index + 1))
      const shown = changesBetween(before, after).filter(({ kind }) => kind !== 'heading')
      const numberAt = (side, text) => side.find(entry => entry.text === text)?.number
      const isPlace = (side, text) => side[numberAt(side, text) - 1]?.text === text
      for (const text of STEPS) {
        const [was, is] = [numberAt(old, text), numberAt(now, text)]
        if (was === undefined || is === undefined) continue
        if (counting) expect(written(shown).join()).not.toContain(text)
        else if (was !== is && !(isPlace(old, text) && isPlace(now, text))) {
          const marked = shown.flatMap(({ kind, spans }) => spans.filter(({ change }) => change || kind !== 'changed'))
          expect(marked.map(span => span.text).join(' ')).toMatch(new RegExp(`\\b(${was}|${is})\\b`))
        }
      }
    }),
    seeded,
  )
})

test('where no step came or went, no number changes unmarked', () => {
  const line = fc.tuple(
    fc.constantFrom('', '- ', '  - ', '## ', '1. ', '2. ', '| '),
    fc.constantFrom('Day #: go', '# go', '#. go', '#.1 go', '# | go', '第#步'),
    fc.tuple(fc.nat(3), fc.option(fc.nat(3), { freq: 2 })),
  )
  fc.assert(
    fc.property(fc.array(line, { maxLength: 4 }), lines => {
      const [before, after] = [0, 1].map(side =>
        lines.map(([lead, text, numbers]) => lead + text.replace('#', numbers[side] ?? numbers[0])).join('\n'),
      )
      expect(changesBetween(before, after).length === 0).toBe(before === after)
    }),
    seeded,
  )
})

test.each([
  ['a number', '1. Batch 500 rows', '1. Batch 50000 rows', '- 1. Batch 500 rows\n+ 1. Batch 50000 rows'],
  ['indentation', '- Staging:\n  - Drop it', '- Staging:\n- Drop it', '  - Staging:\n-   - Drop it\n+ - Drop it'],
  ['renumbering', '1. Aa\n1. Bb', '1. Aa\n2. Bb', '  1. Aa\n- 1. Bb\n+ 2. Bb'],
  ['spaces', 'Split on `a b`', 'Split on `a  b`', '- Split on `a b`\n+ Split on `a  b`'],
  ['nothing for line endings and a BOM', 'Aa\nBb', '\uFEFFAa\r\nBb', ''],
  [
    'where a change falls',
    '## A\n### Tests\n## B\n### Tests\nOne.\n\nTwo.\n\nThree.',
    '## A\n### Tests\n## B\n### Tests\nOne.\n\nTwo.\n\nFour.',
    '  ## B\n  ### Tests\n  Two.\n- Three.\n+ Four.',
  ],
])('the planner is sent %s', (_name, before, after, expected) => {
  expect(patchBetween(before, after)).toBe(expected)
})

test('the planner is sent every line that came or went', () => {
  fc.assert(
    fc.property(drafts, ([before, after]) => {
      const patch = patchBetween(before, after).split('\n')
      const marked = sign => patch.filter(line => line.startsWith(sign)).map(line => line.slice(2))
      const [old, now] = [before, after].map(draft => normalized(draft).split('\n'))
      expect([...old, ...marked('+')].sort()).toEqual([...now, ...marked('-')].sort())
      expect(marked('+').length + marked('-').length > 0).toBe(normalized(before) !== normalized(after))
    }),
    seeded,
  )
})
