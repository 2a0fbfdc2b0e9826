import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { LIMITS, splitChecks, stillLeftOff, withLeftOff } from '../../../host/contract.ts'
import { outline } from '../../../host/outline.ts'
import { offerOf, proposalAt } from '../../../host/plan/phases/division.ts'

const first = (text: string) => outline(`# P\n## Phase 1: A\n${text}\n## Phase 2: B`).phases[0]!
const fenced = (...lines: string[]) => ['```bash', ...lines, '```'].join('\n')

test.each([
  ['Check: `npm test`', 'npm test'],
  ['check: npm test.', 'npm test'],
  ['- **Verify**: `./scripts/smoke.sh --quick`', './scripts/smoke.sh --quick'],
  ['Check: `test -f out/a.txt`', 'test -f out/a.txt'],
  ['Check: `node greet.mjs Ada | grep -q Ada`', 'node greet.mjs Ada | grep -q Ada'],
  ['Check: `mytool lint src`', 'mytool lint src'],
  ['Run `go test ./...` from `api/` to see that all pass', 'cd api/\ngo test ./...'],
  ['In the `web` folder, run `npm test`.', 'cd web\nnpm test'],
  ['在 `web` 目录下运行 `pnpm test`', 'cd web\npnpm test'],
  ['Run `npm test` in `store.test.ts`', 'npm test'],
  ['Run `npm test` from `main`', 'npm test'],
  ['Run `pytest api/tests` in `api/`', 'pytest api/tests'],
  ['Verify: `npm test`, and at the end `npm run lint && npm test`', 'npm test\n---\nnpm run lint && npm test'],
  ['| What | How |\n|---|---|\n| Types | `tsc --noEmit` |', 'tsc --noEmit'],
  ['Verify: npm run build succeeds with no warnings', 'npm run build'],
  ['验证：跑 `pnpm test`；手动看一下页面', 'pnpm test'],
  ['Check: `test -f a; test "$(cat b)" = x; (cd c; make)`', 'test -f a; test "$(cat b)" = x; (cd c; make)'],
  [`Verify:\n${fenced('pytest \\  ', '  tests/a.py')}`, 'pytest tests/a.py'],
  ['Check: `cargo test add`', 'cargo test add'],
  ['Check: `npm test`, which fails before this phase and passes after', 'npm test'],
  ['Verify: `npm test` passes, then manually open the page', 'npm test'],
  ['Check: `test "$(cat a.txt)" = done`', 'test "$(cat a.txt)" = done'],
  ['Check: `go test ./...`', 'go test ./...'],
  ['Check: go test ./...', 'go test ./...'],
  ['Check: `pytest -k "deploy and not serve"`', 'pytest -k "deploy and not serve"'],
  ['Check: `npm test -- --watchAll=false`', 'npm test -- --watchAll=false'],
  ['Check: `npm test 2>&1 | tail -20`', 'npm test 2>&1 | tail -20'],
  ['Check: `(cd a; npm test; npm run lint)`', '(cd a; npm test; npm run lint)'],
  ['Check: `npm test || exit 1`', 'npm test || exit 1'],
  ['Check:\nnpm run lint\nnpm test', 'npm run lint\n---\nnpm test'],
  ['验证：运行`mvn test`，全部通过。', 'mvn test'],
  ['**验收**：\n- `cargo test`\n- `cargo fmt --check`', 'cargo test\n---\ncargo fmt --check'],
  ['- [ ] `dotnet build` succeeds', 'dotnet build'],
  ['Then run `./gradlew test` and fix what fails.', './gradlew test'],
  ['Run `make test`. If it fails, mend it.', 'make test'],
  [`### Verification\n${fenced('# types', 'tsc --noEmit', 'npm run dev', 'npm test')}`, 'tsc --noEmit\nnpm test'],
  [`Verify:\n${fenced('$ pytest -q', '3 passed')}`, 'pytest -q'],
  [`Verify:\n${fenced('pytest \\', '  tests/a.py')}`, 'pytest tests/a.py'],
  [`Verify:\n${fenced('cd web && npm test', 'cd api && pytest')}`, 'cd web && npm test\n---\ncd api && pytest'],
  [`Verify:\n${fenced('cd web', 'npm test', 'cd ..', 'cd api', 'pytest')}`, 'cd web\nnpm test\ncd ..\ncd api\npytest'],
  [
    `Verify:\n${fenced('export A=1', 'cd a', 'make', 'cd b', 'make')}`,
    'export A=1\ncd a\nmake\n---\nexport A=1\ncd b\nmake',
  ],
  ['Verify:\n- `cd web`\n- `npm test`\n- `npm run lint`', 'cd web\nnpm test\n---\ncd web\nnpm run lint'],
  ['Check: `source .venv/bin/activate`, then `pytest`', 'source .venv/bin/activate\npytest'],
  ['Check: npm test and npm run lint pass', 'npm test\n---\nnpm run lint'],
  ['Check: npm ci && mytool verify', 'npm ci && mytool verify'],
  ['Check: for f in a b; do test -f $f; done', 'for f in a b; do test -f $f; done'],
  ['Check: `mytool --strict src` prints nothing', 'mytool --strict src'],
  ['Write a failing test first, and avoid the old API.\nCheck: `npm test`', 'npm test'],
  ['Check: `grep -q new src/a.ts` exits 0', 'grep -q new src/a.ts'],
  ['Check: `! grep -r old src` finds nothing', '! grep -r old src'],
  ['Check: `node greet.mjs` → `hello`', 'node greet.mjs'],
  ['Check: `pixi run pytest` (from `api/`) → all pass, no fewer than baseline', 'cd api/\npixi run pytest'],
  ['Run `npx supabase test db` and `git diff --check`.', 'npx supabase test db\n---\ngit diff --check'],
  ['Verify: `grep old a` → no matches; `grep new a` → 1 match', 'grep new a'],
  ['Verify: `tsc` → exit 0 (a sanity baseline)', 'tsc'],
  ['Check: ./smoke.sh', './smoke.sh'],
  ['Check (from the root): `mytool src`', 'mytool src'],
  ['### Check: `mytool src`', 'mytool src'],
  ['- [ ] **Step 3:** `pnpm --filter ui test`', 'pnpm --filter ui test'],
  ['### Verification\n#### Data\n- `sort -c a.txt`\n- `a.txt`', 'sort -c a.txt'],
  ['### Verification\n| What | How |\n|---|---|\n| Rows | `sort a \\| uniq -d` |', 'sort a | uniq -d'],
  [
    `Then make sure that these pass:\n${fenced('npm test', 'git diff --check', 'sort -c a')}`,
    'npm test\ngit diff --check\nsort -c a',
  ],
  [fenced('npm test', 'git diff --check'), 'npm test\ngit diff --check'],
  ['Verify:\n```\nnpm test\n```\nExpected:\n```\ntest result: ok\n```', 'npm test'],
  ['Verify:\n```\nmytool src\n```', 'mytool src'],
  [`Verify:\n${fenced("npm test # it's quick", '', '# the rest', 'tsc')}`, 'npm test\ntsc'],
  [`Verify:\n${fenced('$ pytest \\', '    tests/a.py', '3 passed')}`, 'pytest tests/a.py'],
])('%j has the check %j', (text, check) => {
  expect(first(text).check).toBe(check)
  expect(() => execFileSync('sh', ['-n', '-c', splitChecks(check).join('\n')])).not.toThrow()
})

test.each([
  'npm test && npx --no-install tsc',
  'npm ci && npm test',
  'npm run migrate:check',
  'npm install && npm test',
  'pip install -r requirements.txt && pytest',
  'npm test | tee run.log',
  'npm test 2>&1 | tail -5 && npm run lint',
  'npm test | grep passing',
  'sort -c names.txt',
  'sort < a.txt > b.txt',
  "awk -F, 'NF != 3 { exit 1 }' rows.csv",
  'for name in a b; do test -f $name; done',
  'for F in *.sh; do bash -n "$F"; done',
  'while read -r f; do test -f "$f"; done < list.txt',
  'if grep -rq old src; then exit 1; fi',
  'test "$(grep -c old a.ts || true)" = 0',
  'test -f a || { echo missing; exit 1; }',
  'grep -q a f || grep -q b f',
  'cat marker.txt',
  'scripts/smoke',
  'bin/ci --all',
  'smoke',
  'mytool src',
  'Rscript check.R',
  'Invoke-Pester',
  'python tools/compare.py 结果.csv',
  'git diff --check',
  'git -C web diff --exit-code',
  './gradlew spotlessCheck',
  'dotnet format --verify-no-changes',
  'npm run build:dev',
  'npm run test:run',
  'npm publish --dry-run',
  'mvn clean install',
  'docker compose run --rm app pytest',
  'mkdir -p build && cmake -B build && ctest --test-dir build',
  'PYTHONPATH=src:$PYTHONPATH pytest',
])('%j is filled in as written', command => {
  const found = { title: 'Phase 1: A', line: 2, check: command }
  expect(first(`Check: \`${command}\``)).toEqual(found)
  expect(first(`Check:\n${fenced(command)}`)).toEqual(found)
})

test.each([
  ['for f in a b; do', '  test -f "$f"', 'done', 'npm test'],
  ['if [ -f a ]; then', '  npm test', 'else', '  exit 1', 'fi'],
  ["python - <<'EOF'", "# it's data", '---', 'rm = 1', '', 'EOF', 'pytest'],
  ['node -e "', "  require('./a') // rm", '"'],
  ['npm test &&', '  npm run lint'],
  ['set -euo pipefail', 'OUT=$(mktemp -d)', 'node build.js "$OUT"', 'echo built', 'test -s "$OUT/a"'],
])('a block that opens with %j stays one command', (...lines) => {
  const { check, leftOff } = first(`Verify:\n${fenced(...lines)}`)
  expect([splitChecks(check!), leftOff]).toEqual([[lines.join('\n')], undefined])
})

const UNFIT = {
  'never-ends': [
    'npm run dev',
    'npm start',
    'npm run test:watch',
    'jest --watch',
    'tsc -w',
    'npx playwright test --ui',
    'python -m http.server',
    'node server.js',
    'docker compose up',
    'tail -f app.log',
    'npm run build && npm run preview',
    'npm run dev & sleep 3',
    'cargo run',
    'bash -c "npm run dev"',
    'node src/server.js --port 3000',
    'python manage.py shell',
    'hugo server',
    'ng test',
    'npm test -- store --watch',
    'python',
    'just --choose',
  ],
  'publishes': [
    'echo $(git push)',
    'make test deploy',
    './gradlew publishToMavenLocal',
    'npm run deploy',
    './deploy.sh',
    'npm test && git commit -am done',
    'git -C web push',
    'npm publish',
  ],
  'needs-root': ['sudo make test'],
  'changes-files': [
    './gradlew spotlessApply',
    './gradlew ktlintFormat test',
    'npx prettier --write .',
    'cargo fmt',
    'eslint --fix .',
    'npm run lint:fix',
    'jest -u',
    'npm install --save-dev left-pad',
    'sed -i s/a/b/ f',
    'npx prisma migrate',
  ],
  'deletes': [
    'rm -rf dist && npm run build',
    './scripts/remove-branch.sh old',
    'for f in a b; do rm $f; done',
    'ls *.tmp | xargs rm',
    'find . -name x -delete',
    'git clean -fdx',
    '/bin/rm -rf out',
    'npx rimraf dist',
  ],
  'needs-server': ['curl localhost:3000'],
  'placeholder': ['pytest <file>', 'pytest <test file>', 'pytest path/to/test.py', 'make test ARGS={{args}}'],
  'unset-variable': ['pytest "$WORK/tests"'],
  'foreign-folder': [
    'cd /Users/ada/app && npm test',
    'cd ~/app; make',
    'cd C:\\app; make',
    'pytest /home/ada/app/tests',
  ],
  'hides-failure': [
    'npm test || true',
    'npm test || exit 0',
    'npm test || npm run lint',
    'test -f a && echo yes || echo no',
    'bash -c "npm test; npm run lint"',
  ],
  'checks-nothing': ['git status', 'git diff --stat', 'cd web'],
  'not-a-command': ['src/a.test.ts', 'parse(input)', 'make >= 4.0', 'grep -c', 'npm test &&', 'echo "open'],
  'too-long': [`pytest ${'a '.repeat(2500)}z`],
}

test.each(Object.entries(UNFIT))('a labelled command is left off in view: %s', (reason, commands) => {
  for (const command of commands) {
    const { check, leftOff } = first(`Check: \`${command}\``)
    expect({ check, leftOff }).toEqual({ leftOff: [{ command, reason }] })
  }
})

test.each([
  ['Verify: `grep -c old a.ts` prints 0', 'grep -c old a.ts', 'finds-nothing'],
  ['验收：`rg old src` 无输出', 'rg old src', 'finds-nothing'],
  [`Verify:\n${fenced('grep -c old a.ts  # 0')}`, 'grep -c old a.ts', 'finds-nothing'],
  [`Verify:\n${fenced('grep -c old a.ts', '# Expected: 0')}`, 'grep -c old a.ts', 'finds-nothing'],
  [`Verify:\n${fenced('grep -c old a.ts')}\nThis should print 0.`, 'grep -c old a.ts', 'finds-nothing'],
  ['Run: `grep -c old a.ts`\nExpected: `0`', 'grep -c old a.ts', 'finds-nothing'],
  ['Check: `grep -c old a.ts` → `0`', 'grep -c old a.ts', 'finds-nothing'],
  [`Run:\n${fenced('rg old src')}\nExpected:\n- It finds nothing`, 'rg old src', 'finds-nothing'],
  ['Check: `npm test` should fail', 'npm test', 'meant-to-fail'],
  ['Check: optionally `npm run e2e`', 'npm run e2e', 'not-to-run'],
  ['Check: npm test shows three more tests', 'npm test shows three more tests', 'not-a-command'],
  ['Then run `eslint --fix . && npm test`.', 'eslint --fix . && npm test', 'changes-files'],
  [`Verify:\n${fenced('cd web', 'npm run dev')}`, 'cd web\nnpm run dev', 'never-ends'],
  [`Verify:\n${fenced('npm run dev &', 'npx playwright test')}`, 'npm run dev &\nnpx playwright test', 'never-ends'],
])('%j leaves off %j', (text, command, reason) => {
  const { check, leftOff } = first(text)
  expect({ check, leftOff }).toEqual({ leftOff: [{ command, reason }] })
})

test('a run that is meant to be red is a step of the work, and is not shown', () => {
  expect(first('Run: `pytest`\nExpected: FAIL')).toEqual({ title: 'Phase 1: A', line: 2 })
})

test('what stands beside a check that has no label is shown too', () => {
  expect(first(`Then:\n${fenced('node gen.js', 'npm test')}`)).toMatchObject({
    check: 'npm test',
    leftOff: [{ command: 'node gen.js', reason: 'unlabelled' }],
  })
  expect(first('Run `npm test` and `sort -c a` on `a.ts`.')).toMatchObject({
    check: 'npm test',
    leftOff: [{ command: 'sort -c a', reason: 'unlabelled' }],
  })
})

test('each line of a labelled block is filled in or shown, and using those shown gives the block back', () => {
  const lines = [
    'cd /home/ada/app',
    'npm ci',
    'rm -rf dist',
    'mytool src',
    './gradlew spotlessApply',
    'npm test',
    '3 ok',
  ]
  for (let chosen = 1; chosen < 2 ** lines.length; chosen++) {
    const block = lines.filter((_, index) => chosen & (2 ** index))
    const { check = '', leftOff = [] } = first(`Check:\n${fenced(...block)}`)
    const whole = leftOff.reduce(withLeftOff, check)
    expect(whole.replaceAll('\n---\n', '\n')).toBe(block.join('\n'))
    if (check) expect(splitChecks(whole)).toHaveLength(1)
    expect(stillLeftOff(leftOff, whole)).toEqual([])
  }
})

test.each([
  'Done criteria',
  'Done Criteria (all must hold)',
  'Completion criteria',
  'Definition of Done',
  'Exit criteria',
  'Acceptance checks',
  'Quality gates',
  '7. Verification & rollout',
  '完成标准',
  '完成条件',
  '六、验收标准',
  '通過條件',
])('%j is read, as a section and as a label', title => {
  const list = '- [ ] `npm test` exits 0\n- `mytool src`'
  const check = 'npm test\n---\nmytool src'
  expect(outline(`# P\n## Step 1\n## Step 2\n## ${title}\n${list}`).check).toBe(check)
  expect(first(`### ${title}\n${list}`).check).toBe(check)
  expect(first(`**${title}:**\n${list}`).check).toBe(check)
})

test.each([
  'Run `npm test`; it should fail.',
  'Run `npm test` to confirm it fails',
  'Run: `pytest`\nExpected: FAIL',
  `Run:\n${fenced('pytest')}\nExpected: 2 tests fail`,
  '运行 `pytest`，预期失败',
  '### Step 2: Run the test to verify it fails\nRun: `npm test`',
  'Run `npm run build`; errors are expected until Phase 2.',
  'Do not run `npm run build` yet.',
  'Add a script so that `npm test` uses Vitest.',
  'Verify: `grep -r oldName src` finds nothing',
  'Check: make sure it works',
  'Verify: `notify.sh` mentions the new flag',
  'Verify:\n- [ ]\\* 2.1 Test the store',
  'Run: `cat notes.md`\nExpected: three sections',
  'Verify that `git diff --stat` lists two files',
  '- [ ] **Step 1: Read the current code**\n\nRun: `grep -n legacy a.ts`\nExpected: the calls to replace',
  'Validation: `required`',
  'Check: login/logout works',
  'Test: `rejects an empty name`',
  '### Rollback\nRun `make build`',
  '```yaml\nrun: npm test\n```',
  '<!-- Check: `npm test` -->',
])('%j has no check', text => {
  expect(first(text).check).toBeUndefined()
})

test("the plan's overall check goes to its last phase, once", () => {
  const { phases, check } = outline('# P\n## Step 1\n## Step 2\nCheck: `npm test`\n## Testing\n- `npm test`\n- `tsc`')
  expect([check, ...phases.map(phase => phase.check)]).toEqual(['npm test\n---\ntsc', undefined, 'npm test\n---\ntsc'])
})

test('a plan without phases has its own check', () => {
  expect(outline('# Fix the typo\nEdit the greeting, then run `npm test`.').check).toBe('npm test')
})

test.each([
  '# Fix the typo\nEdit the greeting.\n\nCheck: `npm test`',
  '# Fix the typo\n## Background\nSkip empty names.\nCheck: `npm test`\n',
  '# Fix the typo\n1. Edit the greeting.\n2. Avoid the old name.\n\nCheck: `npm test`',
  '# 改错字\r\n修改问候语。\r\n检查：`npm test`\r\n',
])('the whole of %j is checked by its last line', plan => {
  expect(offerOf(plan).proposal).toEqual({ check: 'npm test' })
})

test("a run of the whole plan gets every phase's check and the overall one, but none that is put off", () => {
  const plan =
    '# P\n## Phase 1\nCheck: `npm test`\n## Phase 2\nCheck: `eslint --fix .`\n## Phase 3 (deferred)\nCheck: `make`\n' +
    '## Verification\n- `git diff --check`'
  expect(offerOf(plan).proposal).toEqual({
    check: 'npm test\n---\ngit diff --check',
    leftOff: [{ command: 'eslint --fix .', reason: 'changes-files' }],
  })
})

test('a proposal is never too long to start with, and shows what did not fit', () => {
  const commands = Array.from({ length: 200 }, (_, index) => `pytest tests/test_number_${index}.py`)
  const { check, leftOff } = offerOf(
    commands.map((text, at) => `## Phase ${at}\nCheck: \`${text}\``).join('\n'),
  ).proposal
  expect(check!.length).toBeLessThanOrEqual(LIMITS.checkChars)
  expect([...splitChecks(check!), ...leftOff!.map(({ command }) => command)]).toEqual(commands)
})

test('a phase that was started by hand is offered its own check', () => {
  const phases = [[{ title: 'Server', line: 2 }], [{ title: 'Client', line: 4 }]]
  const plan = '# P\n## Server\nCheck: `pytest`\n## Client\nCheck: `npm test`'
  expect(proposalAt(plan, { phases, skipped: [] }, 1)).toEqual({ check: 'npm test' })
})

test.each([
  ['Wait for my approval.', true],
  ['**STOP** and wait for user confirmation', true],
  ['Requires sign-off from the security team.', true],
  ['Do not proceed until the owner confirms.', true],
  ['完成后暂停，等待确认。', true],
  ['**Gate:** human approval', true],
  ['需人工审批', true],
  ['No need to wait for approval.', undefined],
  ['Add an approval workflow for invoices.', undefined],
  ['Deleting a file requires user confirmation.', undefined],
  ['删除操作需要用户确认。', undefined],
])('%j asks for approval: %s', (text, approval) => {
  expect(first(text).approval).toBe(approval)
})

test('a plan may ask for approval after every phase', () => {
  const { phases } = outline('# P\nWait for approval after each phase.\n## Phase 1\n## Phase 2')
  expect(phases.map(({ approval }) => approval)).toEqual([true, true])
})
