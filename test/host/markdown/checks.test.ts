import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { outline } from '../../../host/outline.ts'

const first = (text: string) => outline(`# P\n## Phase 1: A\n${text}\n## Phase 2: B`).phases[0]!
const fenced = (...lines: string[]) => ['```bash', ...lines, '```'].join('\n')

test.each([
  ['Check: `npm test`', 'npm test'],
  ['check: npm test.', 'npm test'],
  ['- **Verify**: `./scripts/smoke.sh --quick`', './scripts/smoke.sh --quick'],
  ['Check: `test -f out/a.txt`', 'test -f out/a.txt'],
  ['Check: `node greet.mjs Ada | grep -q Ada`', 'node greet.mjs Ada | grep -q Ada'],
  ['Check: `mytool lint src`', 'mytool lint src'],
  ['Run `go test ./...` from `api/` to see that all pass', 'cd api/ && go test ./...'],
  ['In the `web` folder, run `npm test`.', 'cd web && npm test'],
  ['在 `web` 目录下运行 `pnpm test`', 'cd web && pnpm test'],
  ['Run `npm test` in `store.test.ts`', 'npm test'],
  ['Run `npm test` from `main`', 'npm test'],
  ['Run `pytest api/tests` in `api/`', 'pytest api/tests'],
  ['Verify: `npm test`, and at the end `npm run lint && npm test`', 'npm test && npm run lint'],
  ['| What | How |\n|---|---|\n| Types | `tsc --noEmit` |', 'tsc --noEmit'],
  ['Verify: npm run build succeeds with no warnings', 'npm run build'],
  ['验证：跑 `pnpm test`；手动看一下页面', 'pnpm test'],
  ['Check: `test -f a; test "$(cat b)" = x; (cd c; make)`', 'test -f a && test "$(cat b)" = x && (cd c && make)'],
  [`Verify:\n${fenced('pytest \\  ', '  tests/a.py')}`, 'pytest tests/a.py'],
  ['Check: `cargo test add`', 'cargo test add'],
  ['Check: `npm test`, which fails before this phase and passes after', 'npm test'],
  ['Verify: `npm test` passes, then manually open the page', 'npm test'],
  ['Check: `test "$(cat a.txt)" = done`', 'test "$(cat a.txt)" = done'],
  ['Check: `go test ./...`', 'go test ./...'],
  ['Check: go test ./...', 'go test ./...'],
  ['Check: `pytest -k "deploy and not serve"`', 'pytest -k "deploy and not serve"'],
  ['Check: `npm test -- --watchAll=false`', 'npm test -- --watchAll=false'],
  ['Check: `npm test 2>&1 | tail -20`', 'npm test'],
  ['Check: `(cd a; npm test; npm run lint)`', '(cd a && npm test && npm run lint)'],
  ['Check: `npm test || exit 1`', 'npm test || exit 1'],
  ['Check:\nnpm run lint\nnpm test', 'npm run lint && npm test'],
  ['验证：运行`mvn test`，全部通过。', 'mvn test'],
  ['**验收**：\n- `cargo test`\n- `cargo fmt --check`', 'cargo test && cargo fmt --check'],
  ['- [ ] `dotnet build` succeeds', 'dotnet build'],
  ['Then run `./gradlew test` and fix what fails.', './gradlew test'],
  ['Run `make test`. If it fails, mend it.', 'make test'],
  [`### Verification\n${fenced('# types', 'tsc --noEmit', 'npm run dev', 'npm test')}`, 'tsc --noEmit && npm test'],
  [`Verify:\n${fenced('$ pytest -q', '3 passed')}`, 'pytest -q'],
  [`Verify:\n${fenced('pytest \\', '  tests/a.py')}`, 'pytest tests/a.py'],
  [`Verify:\n${fenced('cd web && npm test', 'cd api && pytest')}`, '(cd web && npm test) && (cd api && pytest)'],
])('%j has the check %j', (text, check) => {
  expect(first(text).check).toBe(check)
  expect(() => execFileSync('sh', ['-n', '-c', check])).not.toThrow()
})

test.each([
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
  'echo $(git push)',
  'node src/server.js --port 3000',
  'python manage.py shell',
  'hugo server',
  'ng test',
  'npm test -- store --watch',
  'make test deploy',
  './gradlew publishToMavenLocal',
  'python',
  'sudo make test',
  'npm run deploy',
  './deploy.sh',
  'npm test && git commit -am done',
  'git push',
  'npm publish --dry-run',
  'npx prisma migrate dev',
  'eslint --fix .',
  'jest -u',
  'rm -rf dist && npm run build',
  'curl localhost:3000',
  'pytest <file>',
  'pytest "$WORK/tests"',
  'pytest path/to/test.py',
  'npm test || true',
  'npm test || exit 0',
  'npm test || npm run lint',
  'npm test 2>&1 | tail -5 && npm run lint',
  'bash -c "npm test; npm run lint"',
  'npm test | wc -l',
  'npm test | grep pass',
  'src/a.test.ts',
  'parse(input)',
  'npm test | grep passing',
  'npm test | cat',
  'grep -l todo src/*.ts | wc -l',
  'for name in a b; do test -f $name; done',
  './scripts/remove-branch.sh old',
  'just --choose',
  'make test ARGS={{args}}',
  'make >= 4.0',
  'grep -c',
])('%j is no check, even when labelled', command => {
  expect(first(`Check: \`${command}\``).check).toBeUndefined()
})

test.each([
  'Run `npm test`; it should fail.',
  'Run `npm test` to confirm it fails',
  'Run: `pytest`\nExpected: FAIL',
  `Run:\n${fenced('pytest')}\nExpected: 2 tests fail`,
  '运行 `pytest`，预期失败',
  '### Step 2: Run the test to verify it fails\nRun: `npm test`',
  'Run `npm run build`; errors are expected until Phase 2.',
  `Verify:\n${fenced('npm run dev &', 'npx playwright test')}`,
  'Do not run `npm run build` yet.',
  'Add a script so that `npm test` uses Vitest.',
  'Verify: `grep -r oldName src` finds nothing',
  'Check: make sure it works',
  'Verify: `notify.sh` mentions the new flag',
  'Verify:\n- [ ]\\* 2.1 Test the store',
  'Run: `cat notes.md`\nExpected: three sections',
  'Verify that `git diff --stat` lists two files',
  '- [ ] **Step 1: Read the current code**\n\nRun: `grep -n legacy a.ts`\nExpected: the calls to replace',
  'Test: `rejects an empty name`',
  '### Rollback\nRun `make build`',
  '```yaml\nrun: npm test\n```',
  '<!-- Check: `npm test` -->',
])('%j has no check', text => {
  expect(first(text).check).toBeUndefined()
})

test("the plan's overall check goes to its last phase, once", () => {
  const { phases, check } = outline('# P\n## Step 1\n## Step 2\nCheck: `npm test`\n## Testing\n- `npm test`\n- `tsc`')
  expect([check, ...phases.map(phase => phase.check)]).toEqual(['npm test && tsc', undefined, 'npm test && tsc'])
})

test('a plan without phases has its own check', () => {
  expect(outline('# Fix the typo\nEdit the greeting, then run `npm test`.').check).toBe('npm test')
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
