// Every command of a check counts, on the real bash.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { strictScript } from '../../host/dsh/session/strict-script.ts'
import { writeFiles } from '../dsh/tree.ts'

const cwd = mkdtempSync(join(tmpdir(), 'great-plan-'))
writeFiles(cwd, { 'f': 'x\n', 'web/inner': '', 'env.sh': 'FROM=sourced\n', 'broken.sh': 'false\n' })
afterAll(() => rmSync(cwd, { recursive: true }))

const run = check =>
  spawnSync('bash', ['-c', strictScript(check, 'bash')], { cwd, encoding: 'utf8', stdio: 'pipe', timeout: 20_000 })
/** More than a pipe holds. */
const BIG = 'seq 200000'
const BIG_NODE = `'${process.execPath}' -e 'for (let n = 0; n < 30000; n++) console.log("line", n)'`

describe('in bash', () => {
  test.each([
    ['test -f never\ntrue', 1],
    ['(exit 3) | tail', 3],
    ['true | (exit 3) | cat', 3],
    ['false |& cat', 1],
    ['time false | cat', 1],
    [`(${BIG}; exit 3) | head -1`, 3],
    [`(${BIG}; exit 3) | grep -q 1`, 3],
    [`${BIG} | grep -q never`, 1],
    ['yes | (exit 3)', 3],
    ['tail -f never | cat', 1],
    ['! grep x f\ntrue', 1],
    ['! cat f | grep x\ntrue', 1],
    ['! (echo FAIL; exit 3) | grep -q FAIL', 3],
    ['! cat never | grep x', 1],
    ['! grep x never | grep y', 2],
    ['if (echo FAIL; exit 3) | grep -q FAIL; then exit 1; fi', 3],
    ['false && true\ntrue', 1],
    ['true && false\ntrue', 1],
    ['false; true', 1],
    ['false; echo "exit $?"', 1],
    ['false || false\ntrue', 1],
    ['cd never\ntrue', 1],
    ['source broken.sh\ntrue', 1],
    ['npm-tset\ntrue', 127],
    ['set +e\nfalse\ntrue', 1],
    ['test \\\n  -f never\ntrue', 1],
    ['true &&\n  false\ntrue', 1],
    ['false |\n  # why\n  cat\ntrue', 1],
    ['if true; then\n  false\n  true\nfi', 1],
    ['if false; then :; elif true; then ! true; true; fi', 1],
    ['if false; then :; else false; true; fi', 1],
    ['for name in never f; do\n  test -f $name\ndone', 1],
    ['for name in f web/inner; do ! grep x $name; done', 1],
    ['printf "never\\nf\\n" | while read name; do test -f $name; done', 1],
    ['case a in\n  a) false; true ;;\nesac', 1],
    ['(false; true) && true', 1],
    ['{ false; true; } && true', 1],
    ['{ false; true; } || exit 3', 3],
    ['check() { false; true; }\ncheck\ntrue', 1],
    ['value=$(false | cat)\ntrue', 1],
    ['test -z "$(grep y f; grep x f)"', 1],
    ['grep y <<END\nx\nEND\ntrue', 1],
    ['cat <<END | grep y\nx\nEND\ntrue', 1],
    ["# it's a comment\n\nfalse # and so is this\n\ntrue", 1],
    ['\uFEFFfalse\r\ntrue\r\n', 1],
    ['echo 没有🎉; false; echo 好', 1],
    ['true &&', 2],
    ['echo "open\ntrue', 2],
    ['if true; then true', 2],
  ])('%j fails with %i', (check, status) => {
    expect(run(check).status).toBe(status)
  })

  test.each([
    [`${BIG} | grep -q 1`, ''],
    [`${BIG} | head -1`, '1\n'],
    [`${BIG} | cat | head -2 | tail -1`, '2\n'],
    [`${BIG_NODE} | head -1`, 'line 0\n'],
    [`first=$(${BIG} | head -1); echo "$first"`, '1\n'],
    [`first=\`${BIG} | head -1\`; echo "$first"`, '1\n'],
    [`if ${BIG} | grep -q 1; then echo found; fi`, 'found\n'],
    [`if ${BIG} | grep -q never; then echo found; else echo none; fi`, 'none\n'],
    ['yes | head -1', 'y\n'],
    ['yes | tr y n | head -1', 'n\n'],
    ['! grep y f\necho on', 'on\n'],
    ['! cat f | grep y\necho on', 'on\n'],
    ['! grep y f | grep -v z', ''],
    ['false || echo handled\necho on', 'handled\non\n'],
    ['false | cat || echo handled', 'handled\n'],
    ['{ false; echo never; } || echo handled', 'handled\n'],
    ['{ cd web; } || exit 1\nls', 'inner\n'],
    ['grep y f; test $? -eq 1', ''],
    ['check() { false; }\nif check; then echo yes; else echo no; fi', 'no\n'],
    ['n=0; until test $n = 2; do n=$((n + 1)); done; echo $n', '2\n'],
    ['cd web\nls', 'inner\n'],
    ["export NAME=好\nbash -c 'echo $NAME'", '好\n'],
    ['source env.sh\necho $FROM', 'sourced\n'],
    ['PATH=/never\necho a | read line', ''],
    ['echo a \\\r\n  b\r\n\r\necho c;\r\n', 'a b\nc\n'],
    ['echo a &&\n  echo b |\n  cat', 'a\nb\n'],
    ['echo "a;\nb | c" \'#d\' e#f', 'a;\nb | c #d e#f\n'],
    ["cat <<'END'\nfalse | it's\nEND\necho on", "false | it's\non\n"],
    ['cat <<END | head -1\n$(echo a | cat)\nEND', 'a\n'],
    ['true | cat <<END\na\nEND', 'a\n'],
    ['while read line; do echo $line; done <<END\na\nEND', 'a\n'],
    ['[[ a =~ (a|b) && 1 < 2 ]]\n(( 1 | 2 ))\nlist=(a\nb)\necho ${#list[@]}', '2\n'],
    ['diff <(echo a | cat) <(echo a) 2>&1', ''],
    ['false &\necho on', 'on\n'],
    ['echo a; exit 0\nfalse', 'a\n'],
    ['# Only a comment', ''],
  ])('%j passes, and prints %j', (check, stdout) => {
    expect(run(check)).toMatchObject({ status: 0, stdout, stderr: '' })
  })

  test('an error names the line that the user typed', () => {
    expect(run('true\n\nnpm-tset').stderr).toMatch(/line 3: npm-tset/)
  })
})

// `npm run test:pwsh` runs such scripts on the real PowerShell.
describe('in PowerShell', () => {
  const guarded = check =>
    strictScript(check, 'powershell')
      .replaceAll(/\nif \(-not \$\?.*/g, '»')
      .replaceAll('$global:LASTEXITCODE = 0\n', '«')
      .replaceAll(/(?<=»|-Location)\n/g, ' ')
      .trim()

  test.each([
    ['a\r\n\r\n# why\r\nb; c # why', '«a» «b» «c»'],
    ['a &&\n  b', '«a» «b»'],
    ['a && b || c', '«a && b || c»'],
    ['a |\n  b `\n  c', '«a |\n  b `\n  c»'],
    ['a "b;\nc" \'d && e\'', '«a "b;\nc" \'d && e\'»'],
    ['if (a) {\n  b\n}\nelse { c }\nd', '«if (a) {«b» }\nelse {«c» }» «d»'],
    ['(a) -eq (b)', '«(a) -eq (b)»'],
    ['( cd web && a )\nb', 'Push-Location «cd web» «a» Pop-Location «b»'],
  ])('%j is guarded as %j', (check, statements) => {
    expect(guarded(check)).toBe(statements)
  })
})
