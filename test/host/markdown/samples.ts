/** Plans in the styles of several tools, written and labelled by a model. In each, » marks where a phase starts. */

interface Sample {
  /** Here ´ stands for a backtick. */
  marked: string
  /** These go by the phase's index. */
  done?: number[]
  deferred?: number[]
  approvals?: number[]
  checks?: Record<number, string>
}

const WRITTEN: Record<string, Sample> = {
  'spec-kit': {
    marked: `# Tasks: Bookmarks
## Format: ´[ID] [P?] Description´
»## Phase 1: Setup
- [X] T001 Run ´npm install´
- [x] T002 [P] Configure ´eslint.config.js´
»## Phase 2: User Story 1 - Save a page (Priority: P1) 🎯 MVP
**Independent Test**: Run ´npm test -- save´ and see it pass
- [x] T003 [US1] Add the model
- [ ] T004 [US1] Add the route
»## Phase 3: Polish
- [ ] T005 Start ´npm run dev´ and look at the page
## Dependencies
- ✅ Phase 3 needs Phase 2
## Implementation Strategy
1. Complete Phase 1: Setup
2. Complete Phase 2`,
    done: [0],
    checks: { 1: 'npm test -- save' },
  },
  'Kiro': {
    marked: `# Implementation Plan
»- [x] 1. Set up the store
  - [x] 1.1 Add the table
  - [ ]* 1.2 Write a property test
  - _Requirements: 1.1_
»- [-] 2. Add the routes
  - [x] 2.1 List
  - [ ] 2.2 Delete
»- [ ] 3. Checkpoint - Ensure all tests pass
  - Run ´npx vitest run´, ask the user if questions arise.`,
    done: [0],
    checks: { 2: 'npx vitest run' },
  },
  'OpenSpec': {
    marked: `»## 1. Parser
- [x] 1.1 Make ´tool validate´ refuse an empty file
»## 2. Command
- [x] 2.1 Add the flag
- [ ] 2.2 Run ´pnpm lint´ and ´pnpm test´
»## 3. Follow-up (deferred)
- [ ] 3.1 Cache the result`,
    done: [0],
    deferred: [2],
    checks: { 1: 'pnpm lint\n---\npnpm test' },
  },
  'Cursor, with to-dos only': {
    marked: `---
name: Dark mode
todos:
»  - id: tokens
    content: Add tokens: colours and shadows
    status: completed
»  - id: toggle
    content: >-
      Add the toggle, then
      run ´npm test´
    status: in_progress
    dependencies:
      - tokens
»  - id: print
    content: "Print styles"
    status: cancelled
isProject: false
---
# Dark mode
## Approach
1. Variables are cheaper than two sheets.
2. The choice is stored.`,
    done: [0],
    deferred: [2],
    checks: { 1: 'npm test' },
  },
  'Cursor, with to-dos for its sections': {
    marked: `---
todos:
- id: schema
  content: Create the invoices schema
  status: completed
- id: export
  content: Write the export job
  status: pending
---
# Invoices
»## 1. Schema
»## 2. Nightly export`,
    done: [0],
  },
  'a GSD plan': {
    marked: `---
phase: 02-auth
---
<objective>
Sessions.
</objective>

<tasks>

»<task type="auto">
  <name>Task 1: Store sessions</name>
  <action>
    1. Add the table.
    2. Add the index.

    ## Step 1
    ## Step 2
  </action>
  <verify>
    <automated>cd api &amp;&amp; pytest -q</automated>
    <manual>Run ´npm run build´ and open it</manual>
  </verify>
  <done>It stores them</done>
</task>

»<task><name>Expire them</name><action>Add a job.</action><verify>go vet ./...</verify></task>

»<task type="auto">
  <name>Task 3: Page</name>
  <verify>
    npm run lint
    npm test
  </verify>
</task>

»<task type="checkpoint:human-verify" gate="blocking">
  <what-built>The login page</what-built>
  <how-to-verify>
    1. Run ´npm run dev´
    2. Log in
  </how-to-verify>
</task>

</tasks>

<verification>
1. Sessions survive a restart
2. Old ones go
</verification>`,
    approvals: [3],
    checks: { 0: 'cd api && pytest -q', 1: 'go vet ./...', 2: 'npm run lint\n---\nnpm test' },
  },
  'a GSD roadmap': {
    marked: `# Roadmap
## Phases
- [x] **Phase 1: Base** - The skeleton
- [ ] **Phase 1.1: Hotfix** - Urgent
- [ ] **Phase 2: Search** - Find things
## Phase Details
<details><summary>✅ v1.0</summary>
»### Phase 1: Base
**Success Criteria**:
  1. It starts
</details>

»### Phase 1.1: Hotfix (INSERTED)
»### Phase 2: Search
## Progress
| Phase | Plans Complete | Status | Completed |
|---|---|---|---|
| 1.1. Hotfix | 1/1 | Complete | 2026-01-02 |
| 2. Search | 1/3 | In progress | - |
## Backlog
»### Phase 999.1: Themes`,
    done: [0, 1],
    deferred: [3],
  },
  'superpowers': {
    marked: `# Retry Implementation Plan
»### Task 1: Backoff
- [x] **Step 1: Run the test to verify it fails**

Run: ´pytest tests/test_old.py -v´
Expected: FAIL with "not defined"

- [x] **Step 2: Run the test to verify it passes**

Run: ´pytest tests/test_backoff.py -v´
Expected: PASS

- [x] **Step 3: Commit**

´´´bash
git add . && git commit -m "test: backoff"
´´´
»### Task 2: Jitter
- [ ] **Step 1: Write the failing test**

´´´markdown
- [x] a box in an example
´´´

Run: ´pytest tests/test_jitter.py´
Expected: FAIL`,
    done: [0],
    checks: { 0: 'pytest tests/test_backoff.py -v' },
  },
  'an ExecPlan in paragraphs': {
    marked: `# Faster start
## Progress
- [x] Milestone 1: the cache.
- [ ] Milestone 2: lazy loading.
## Plan of Work
»Milestone 1 keeps the catalog on disk.

»Milestone 2 loads it on first use.
## Concrete Steps
1. Add the cache.
2. Add the loader.
3. Tidy up.`,
    done: [0],
  },
  'an ExecPlan whose steps are a procedure': {
    marked: `# Faster start
## Plan of Work
Cache the catalog, and load it lazily.
## Concrete Steps
1. Read the loader.
2. Make the change.
3. Run the tests.`,
  },
  'an ExecPlan whose steps are the work': {
    marked: `# Faster start
## Plan of Work
Cache the catalog, and load it lazily.
## Concrete Steps
»1. Add the cache.
»2. Add the loader.
»3. Run the tests.`,
  },
  'one phase among other lists': {
    marked: `# Faster start
## Revisions
1. **Phase 1 was cut down**: no metrics.
2. **Phase 2 was dropped**: not needed.
## Phase 1: Cache
- [ ] Keep the catalog on disk.
## Afterwards
- [ ] It starts in a second.`,
  },
  'rounds, in Chinese': {
    marked: `# 缓存
## 进度
»### 第一轮：读缓存 ✅
»### 第二轮：写缓存
»### 第三轮：淘汰（暂缓）
## 开发日志
### 第一轮的经过
### 第二轮的经过`,
    done: [0],
    deferred: [2],
  },
  'a quoted heading among the phases': {
    marked: `# Reviews
»## Chunk 1: Collect
»## Chunk 2: Post a comment like this
## Phase 2 review`,
  },
  'to-dos that name the files of their sections': {
    marked: `---
todos:
  - content: Rename the fields in store.ts
    status: completed
  - content: Guard routes.ts
    status: completed
  - content: Write the changelog
    status: pending
  - content: Tell the team
    status: pending
---
»## Step 1: ´store.ts´
»## Step 2: Guards in ´routes.ts´
»## Step 3: Paging in ´routes.ts´`,
    done: [0],
  },
  'an ExecPlan': {
    marked: `# Faster start
## Progress
- [x] (2026-01-05 10:00Z) Cache the catalog.
- [ ] Load it lazily.
## Plan of Work
»1. **Cache the catalog.** Keep it on disk.
»2. **Load it lazily.** Only on first use.
## Concrete Steps
### Step 1: Get a baseline
### Step 2: Run ´make dev´
### Step 3: Look
## Validation and Acceptance
Run ´make test´; expect success. Start the app with ´make dev´.`,
    done: [0],
    checks: { 1: 'make test' },
  },
  'an ExecPlan with milestones': {
    marked: `# Import
## Progress
- [x] (2026-01-05) Milestone 1: the reader works.
- [ ] Milestone 2: not begun.
## Plan of Work
»### Milestone 1: Reader
From the root, run:

    cargo test -p reader
»### Milestone 2: Writer`,
    done: [0],
    checks: { 0: 'cargo test -p reader' },
  },
  'Claude Code': {
    marked: `# Plan: rate limits
## Context
Today ´npm test´ takes a minute.
»## Phase 1: Counter ✅
Check: ´node --test counter.test.js´
»## Phase 1.5: Clean up
**Status:** Complete (2026-02-01)
»## Phase 2: Complete the middleware
### Success Criteria:
#### Automated Verification:
- [ ] Types pass: ´npm run typecheck´
#### Manual Verification:
- [ ] ´npm run e2e´ looks right

Pause here for manual confirmation from the human before going on.
»## Phase 3: Future enhancements
## Verification
´´´sh
npm run build
npm start
´´´`,
    done: [0, 1],
    deferred: [3],
    approvals: [2],
    checks: { 0: 'node --test counter.test.js', 2: 'npm run typecheck\n---\nnpm run build' },
  },
  'a Chinese plan': {
    marked: `# 订单导出
| 阶段 | 内容 | 状态 |
|---|---|---|
| 阶段二 | 接口 | ✅ 已完成 |
| 阶段三 | 页面 | 未完成 |

»## 阶段１：建表（已完成）
验证：´pytest tests/test_db.py´
»## 阶段２：接口
验收命令：go test ./...
»##\u3000阶段３：完成页面
- **状态**：进行中
- 运行 ´pnpm build´，确保通过
- 等待用户确认后再继续
»## 阶段４：多语言（暂缓）`,
    done: [0, 1],
    deferred: [3],
    approvals: [2],
    checks: { 0: 'pytest tests/test_db.py', 1: 'go test ./...', 2: 'pnpm build' },
  },
  'a Chinese list': {
    marked: `# 计划
## 实施步骤
»1、建表
- [x] 写迁移
- [x] 加索引
»2、接口
  - 验证：´npm test´
»3、页面
- [x] 列表`,
    done: [0, 2],
    checks: { 1: 'npm test' },
  },
  'an answer in one fence': {
    marked: `Here is the plan:

´´´markdown
# Plan
»## Step 1: Parse — DONE
»## Step 2: Print
Verify:
´´´bash
cd cli
cargo clippy
´´´
´´´

Shall I start?`,
    done: [0],
    checks: { 1: 'cd cli\ncargo clippy' },
  },
}

export const SAMPLES = Object.entries(WRITTEN).map(([file, { marked, ...labels }]) => ({
  file,
  text: marked.replaceAll('»', '').replaceAll('´', '`'),
  phases: marked.split('\n').flatMap((line, at) => (line.startsWith('»') ? at + 1 : [])),
  done: [],
  deferred: [],
  approvals: [],
  checks: {},
  ...labels,
}))
