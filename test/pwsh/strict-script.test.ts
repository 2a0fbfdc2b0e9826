// Every command of a check counts, on the real PowerShell.
import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { strictScript, takeFailedLine } from '../../host/dsh/session/strict-script.ts'
import { project } from '../host/checkpoints/project.ts'
import { PWSH, PWSH_ARGUMENTS } from './pwsh.ts'

const exit = code => `node -e 'process.exit(${code})'`

function run(check) {
  const options = { cwd: project({ 'web/inner': '' }).directory, encoding: 'utf8' }
  const { status, stdout, stderr } = spawnSync(PWSH, [...PWSH_ARGUMENTS, strictScript(check, 'powershell')], options)
  const { text, line } = takeFailedLine(stdout)
  return { status, line, stdout: text.replaceAll('\r\n', '\n'), stderr }
}

test.each([
  [exit(3), 3, undefined],
  [`${exit(3)}; echo on`, 3, undefined],
  [`\uFEFFecho a\r\n\r\n# why\r\n${exit(3)}\r\necho on`, 3, 4],
  [`${exit(0)} &&\n  ${exit(3)}\necho on`, 3, 2],
  [`${exit(3)} && echo on\necho on`, 3, 1],
  [`${exit(3)} | Select-Object -Last 1`, 3, undefined],
  [`${exit(3)} | ${exit(0)}`, 1, undefined],
  [`(cd web\n${exit(3)}) && echo on`, 3, 2],
  [`foreach ($code in 3, 0) { node -e "process.exit($code)" }`, 3, undefined],
  [`if ($true) {\n  ${exit(3)}\n  ${exit(0)}\n}\necho on`, 3, 2],
  [`try { ${exit(3)}; ${exit(0)} } finally { echo tidied }`, 3, undefined],
  [`${exit(3)} || ${exit(4)}\necho on`, 4, 1],
  ['cd never\necho on', 1, 1],
  ['npm-tset\necho on', 127, 1],
  ['Test-Path never\necho on', 1, 1],
  ['throw "no"\necho on', 1, undefined],
  ['echo "open\necho on', 1, undefined],
])('%j fails with %i', (check, status, line) => {
  const ran = run(check)
  expect(ran).toMatchObject({ status, line })
  expect(ran.stdout).not.toContain('on\n')
})

test.each([
  [`${exit(3)} || echo handled\necho on`, 'handled\non\n'],
  [`node -e 'console.error("a warning")'\necho on`, 'on\n'],
  ['cd web\n(Get-ChildItem).Name', 'inner\n'],
  ['(cd web && echo a)\n(Get-ChildItem).Name', 'a\nweb\n'],
  ["echo '好;\nb && c' |\n  Write-Output", '好;\nb && c\n'],
  ['if ($false) {\n  echo a\n}\nelse { echo b }', 'b\n'],
  ['Test-Path web\necho on', 'on\n'],
  [`if ($true) { ${exit(3)} || echo handled }`, 'handled\n'],
  [`foreach ($n in 1, 2) {\n  if ($n -eq 1) { continue }\n  echo "{$n}" # why }\n}`, '{2}\n'],
  ['try { Get-Item never -ErrorAction Stop } catch { echo handled }', 'handled\n'],
  ['$n = 0\ndo { $n++ }\nwhile ($n -lt 2)\n$n', '2\n'],
])('%j passes, and prints %j', (check, stdout) => {
  expect(run(check)).toMatchObject({ status: 0, stdout })
})
