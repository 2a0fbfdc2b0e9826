// A check on the real DSH, with the PowerShell executor that it has on Windows.
import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { joinChecks } from '../../host/contract.ts'
import { startDsh } from '../dsh/dsh.ts'
import { eachPhase, finishPhase, phasedPlan, phaseSays, runWith } from '../dsh/phases.ts'
import { writeFiles } from '../dsh/tree.ts'
import { planned } from '../real/host.ts'
import { PWSH } from './pwsh.ts'

const patch = [
  { id: 'bash-sandbox', disabled: true },
  { id: 'pwsh-sandbox', disabled: false, config: { pwshPath: PWSH } },
]

test('its commands run separately, as the project would run them, and the one that fails is named', async () => {
  const dsh = await startDsh({ patch })
  onTestFinished(() => dsh.dispose())
  const { session, review } = await planned(dsh, { plan: phasedPlan(2), steps: [] })
  const { path } = session.workspace
  writeFiles(path, {
    '.venv/bin/tool': '#!/bin/sh\necho "tool $CI"\n',
    '.venv/Scripts/tool.cmd': '@echo tool %CI%\r\n',
  })
  chmodSync(join(path, '.venv/bin/tool'), 0o755)
  const check = joinChecks([
    'cd .venv && tool',
    '(Get-Item .venv -Force).Name\nWrite-Output 没有\nnpm-tset',
    'echo never',
  ])
  phaseSays(dsh, 1, finishPhase(), finishPhase('blocked'), { text: 'Over.' })
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), checks: [check, ''] })
  const { ref, phases } = await runWith(session, { state: 'blocked' })
  const { lastCheck } = phases[0]
  expect(lastCheck).toMatchObject({ outcome: 'missing', culprit: { number: 2, count: 3, line: 3, text: 'npm-tset' } })
  expect(lastCheck.output).toMatch(/^\.venv\n没有\n.*npm-tset/)
  expect((await dsh.api.get('run.checkLog', { run: ref, id: lastCheck.log.id })).text).toContain('\ntool true\n')
})
