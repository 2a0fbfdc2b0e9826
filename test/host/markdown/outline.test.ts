import { describe, expect, test } from 'vitest'
import { outline } from '../../../host/outline.ts'
import { readDocument } from '../../../host/plan/markdown/blocks.ts'
import { withoutLabel } from '../../../host/plan/markdown/labels.ts'
import { namesPath } from '../../../host/plan/markdown/named-paths.ts'
import { sectionsOf } from '../../../host/plan/markdown/sections.ts'

/** In each plan, » marks the lines where phases start. */
const PLANS = {
  'phases that hold tasks':
    '# P\n## Context\n»## Phase 1: A\n### Task 1\n### Task 2\n»## Phase 2: B\n### Task 3\n## Risks',
  'a title that is itself a phase': '# Phase 2: Storage\n»## Task 1: A\n»## Task 2: B',
  'tasks at the level of their phases': '# P\n»## Phase 1\n## Task 1\n## Task 2\n»## Phase 2\n## Task 3',
  'tasks counted across sections': '# P\n## Server\n»### Task 1: A\n»### Task 2: B\n## Client\n»### Task 3: C',
  'sections that each count their steps': '# P\n»## Server\n### Step 1\n### Step 2\n»## Client\n### Step 1\n### Step 2',
  'letters, Roman numerals and emoji': '# P\n»## 🚀 Phase I — A\n»## **Phase II** — B\n»## Phase C: C',
  'a word of its own': '# P\n»## Module 1: A\n»## Module 2: B\n## Risks\n### Risk 1: X\n### Risk 2: Y',
  'steps of testing after the work':
    '# P\n## Work\n»### Step 1\n»### Step 2\n## Manual testing\n### Step 1\n### Step 2\n### Step 3',
  'steps of a rollback after a list of work': '# P\n## Steps\n»1. A\n»2. B\n## Rollback\n### Step 1: X\n### Step 2: Y',
  'Chinese ordinals': '# 计划\n## 背景\n»## 第一阶段：存储\n»## 第二阶段：接口\n## 风险',
  'Chinese numerals after the word': '# 计划\n»## 阶段一 存储\n»## 阶段二 接口',
  'a Chinese list that is not Markdown': '# 计划\n## 实施步骤\n»1、建表\n»2、迁移\n## 验收\n1、通过\n2、上线',
  'bold lines for headings': '# P\n\n»**Phase 1: A**\n- x\n\n»**Phase 2: B**\n- y',
  'numbered sections of work': '# P\n»## 1. Add the table\n»## 2. Backfill\n»## 3. Tests\n## Risks',
  'numbered chapters': '# P\n## 1. Goals\n## 2. Design\n## 3. Risks',
  'work inside numbered chapters': '# P\n## 1. Goals\n## 2. Implementation\n»### 2.1 A\n»### 2.2 B\n## 3. Risks',
  'a list under its heading': '# P\n## Goals\n1. X\n2. Y\n## Steps\n»1. A\n   1. a\n   2. b\n»2. B',
  'unnumbered headings under "Steps"': '# P\n## Implementation steps\n»### Store\n»### API\n### Notes',
  'a bare list': '# P\n\n»1. A\n\n»2. B\n\n## Risks\n1. X\n2. Y',
  'a checklist': '»- [ ] A\n  - [ ] a\n»- [x] B',
  'a table': '# P\n## Milestones\n| Name | Goal |\n|---|---|\n»| M1 | A |\n»| M2 | B |',
  'a design':
    '# P\n## Design\n1. The client connects\n2. The server answers\n## Alternatives\n### Option 1: X\n### Option 2: Y',
  'one phase': '# P\n## Phase 1: All of it\nDo it.',
  'quoted, commented and fenced headings':
    '# P\n> ## Phase 1\n> ## Phase 2\n\n<!--\n## Phase 1\n-->\n~~~\n## Phase 3\n## Phase 4\n~~~',
  'Markdown quoted with fences inside it': '# P\n»## Task 1\n```markdown\n```sh\nls\n```\n## Task 7\n```\n»## Task 2',
  'a phase put in between': '# P\n»## Phase 1\nDo it.\n»## Phase 1.5\n»## Phase 2',
  'parts of a phase at its own level': '# P\n»## Phase 1\n## Phase 1.1\n## Phase 1.2\n»## Phase 2',
  'a heading right under a summary': '# P\n<details><summary>Old</summary>\n»## Phase 1\n</details>\n»## Phase 2',
  'summaries for headings':
    '# P\n<details>\n»<summary><b>Phase 1: A</b></summary>\n\n- x\n</details>\n»<details><summary>Phase 2: B</summary>\n</details>',
  'bold lines right under bullets': '# P\n»**Phase 1: A**\n- x\n»**Phase 2: B**\n- y',
  'full-width stops with bullets': '# 计划\n»1．建表\n- 甲\n»2．迁移\n- 乙',
  'full-width brackets with bullets': '# 计划\n## 步骤\n»1）建表\n   - 甲\n\n说明\n»2）迁移\n   - 乙',
  'numbers with no space': '# 计划\n»1.建表\n»2.迁移',
  'Chinese numerals with bullets': '# 计划\n## 步骤\n»一、建表\n- 甲\n»二、迁移\n- 乙',
  'odd spaces after numbers': '# P\n»1.\u00A0A\n»2.\u3000B',
  'odd spaces in headings': '# P\n»##\u00A0Phase\u00A01\n»##\u3000Phase 2',
  'a whole plan in a fence': '````md\n# P\n»## Phase 1\n```\n## Phase 7\n```\n»## Phase 2\n````',
  'a fence that is only part of a plan': '# P\n»1. Write\n```md\n## Step 1\n## Step 2\n```\n»2. Read',
  'one task with a list': '<task>\n<name>A</name>\n<action>\n\n1. a\n2. b\n</action>\n</task>',
  'tasks inside phases': '»## Phase 1\n<task><name>A</name></task>\n<task><name>B</name></task>\n»## Phase 2',
  'numbered boxes under a note': '# P\n## Note on design\n»- [x] 1. A\n- [x] 1.1 a\n»- [ ] 2. B\n- [ ] 2.1 b',
  'boxes in sections': '# To do\n## Goals\n- [x] Speed\n»## Server\n- [x] a\n»## Client\n- [ ] b',
  'a phase inserted after one with work': '# P\n»## Phase 1\nDo it.\n»## Phase 1.1\n»## Phase 2',
  'nothing': '',
}

describe.each(Object.entries(PLANS))('%s', (_name, marked) => {
  const plan = marked.replaceAll('»', '')
  test('has its phases, however the file was saved', () => {
    const found = outline(plan)
    expect(found.phases.map(({ line }) => line)).toEqual(
      marked.split('\n').flatMap((line, at) => (line.startsWith('»') ? at + 1 : [])),
    )
    expect(outline(`\uFEFF${plan.replaceAll('\n', '\r\n')}`)).toEqual(found)
    expect(outline(`---\nname: x.md\n# Phase 9\n---\n${plan}`)).toEqual({
      ...found,
      phases: found.phases.map(phase => ({ ...phase, line: phase.line + 4 })),
    })
  })
})

test('a title is plain text, and of an item only its opening', () => {
  const titles = (plan: string) => outline(plan).phases.map(({ title }) => title)
  expect(titles('## Phase 1: `a_b` and [c](d)\n## **Phase 2**: *e*')).toEqual(['Phase 1: a_b and c', 'Phase 2: e'])
  expect(titles('1. **Store**: add a table.\n2. Backfill it. Keep the keys.')).toEqual(['Store', 'Backfill it'])
  expect(['Phase 2: Store', '第二阶段：存储', '3. API', 'Phase 4'].map(withoutLabel)).toEqual([
    'Store',
    '存储',
    'API',
    'Phase 4',
  ])
})

test.each([
  ['Edit `src/a.ts:42`, `src/a.ts#L3-L9` and ./b.py:1:2.', ['src/a.ts', 'b.py']],
  ['修改src/a.ts和（lib/b.go）、“docs/设计.md”，以及`笔记.md`。', ['src/a.ts', 'lib/b.go', 'docs/设计.md', '笔记.md']],
  [
    'See `web/hooks/`, `packages/sdk`, **README.md**, [it](docs/a.md) and @src/b.ts',
    ['web/hooks/', 'packages/sdk', 'README.md', 'docs/a.md', 'src/b.ts'],
  ],
  [
    '`locale/{en,zh}.json`, `src/**/*.css`, `app/[id]/page.tsx`, `src\\win.cs`',
    ['locale/en.json', 'locale/zh.json', 'src/**/*.css', 'app/[id]/page.tsx', 'src/win.cs'],
  ],
  [
    '`docs/my plan.md`, `Makefile`, .gitignore, `.env.local`',
    ['docs/my plan.md', 'Makefile', '.gitignore', '.env.local'],
  ],
  [
    '```ts title="src/a.ts"\n// src/b.ts\nimport c from "./c.ts"\n```\n```\nsrc/\n├── d.ts  # new\n```',
    ['src/a.ts', 'src/b.ts', 'd.ts'],
  ],
  ['https://example.com/a.js, [x](https://example.com/b.md), `github.com/a/b.go`, `/api/users`, `@scope/pkg`', []],
  ['`npm run build`, `node scripts/x.js`, `./run.sh --all`, v1.2.3, `1.0.0-rc.1`, e.g. and/or client/server', []],
  [
    '`user.save`, `res.json()`, console.log, `process.env`, Node.js/Next.js, `text/html`, `origin/main`, `.ts`, `*.d.ts`',
    [],
  ],
])('the files in %j', (plan, files) => {
  expect(outline(plan).files).toEqual(files)
})

test.each([
  ['a.ts', 'src/a.ts', true],
  ['a.ts', 'src/data.ts', false],
  ['hooks/a.ts', 'web/hooks/a.ts', true],
  ['hooks/a.ts', 'web/a.ts', false],
  ['hooks/', 'web/hooks/deep/a.ts', true],
  ['readme.md', 'README.md', true],
  ['src/**/*.css', 'src/a/b.css', true],
  ['src/*.css', 'src/b.ts', false],
  ['src/.../a.ts', 'src/x/y/a.ts', true],
  ['/work/app/src/a.ts', 'src/a.ts', true],
  ['/elsewhere/src/a.ts', 'src/a.ts', false],
  ['app/', '/work/app/src/a.ts', false],
  ['./', 'a.ts', false],
])('%s names %s: %s', (named, path, expected) => {
  expect(namesPath(named, path, '/work/app')).toBe(expected)
})

test('sections reach to the next heading of their level, and keep their id when renumbered', () => {
  const sections = (plan: string) => sectionsOf(readDocument(plan))
  expect(
    sections('Intro\n# P\n## Step 1: A\nDo **this**.\n### Tests\n## Step 2: B\n### Tests').map(Object.values),
  ).toEqual([
    ['0:', '', 6, 1, 1, 'Intro'],
    ['0:P', 'P', 1, 2, 7, ''],
    ['0:A', 'Step 1: A', 2, 3, 5, 'Do this.'],
    ['0:Tests', 'Tests', 3, 5, 5, ''],
    ['0:B', 'Step 2: B', 2, 6, 7, ''],
    ['1:Tests', 'Tests', 3, 7, 7, ''],
  ])
})

test.each([
  ['1. Add it.\n2. Test it.', true],
  ['- [ ] Add it.\n- [ ] Test it.', true],
  ['1. Add it.\n2. Wire it.\n3. Test it.', undefined],
  ['## Phase 1: Add it\n\nSo.\n\n## Phase 2: Wire it\n\nSo.', undefined],
  ['- Phase 1: Add it\n- Phase 2: Wire it', undefined],
])('%j is a short list: %s', (work, isShortList) => {
  const read = outline(`# Plan\n\n${work}\n`)
  expect([read.phases.length > 1, read.isShortList]).toEqual([true, isShortList])
})
