// The user's git runs in DSH's sandbox, where it can write to the git directory alone.
import { cpSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { eachPhase, finishPhase, phasedPlan, phaseSays, runWith } from '../dsh/phases.ts'
import { bash } from '../dsh/script.ts'
import { commitAll, git, gitStatusOf, logOf, setIdentity, writeFiles } from '../dsh/tree.ts'
import { sandboxOf, useDsh } from './host.ts'

const dsh = useDsh()

test('a workspace below the top is committed from read-only sessions, and a filter writes nowhere else', async () => {
  // The sandbox always lets a program write to the usual temporary folder.
  const scratch = realpathSync(mkdtempSync('/var/tmp/great-plan-'))
  onTestFinished(() => rmSync(scratch, { recursive: true }))
  const top = join(scratch, 'the 项目')
  const path = join(top, 'app')
  cpSync(join(import.meta.dirname, '../dsh/workspace'), path, { recursive: true })
  writeFiles(top, { '.gitattributes': '*.txt filter=upper\n' })
  commitAll(top)
  setIdentity(top)
  const { workspace } = await dsh.api.call('workspace.create', { path })
  const planner = await dsh.session({ workspace: { id: workspace.workspaceId, path } })
  const review = await planner.plan({ plan: phasedPlan(2), steps: [] })
  phaseSays(dsh, 1, bash('echo one > a.txt'), finishPhase(), { text: 'Over.' })
  phaseSays(dsh, 2, bash('echo two > a.txt'), finishPhase(), { text: 'Over.' })
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), automatic: true })
  const { ref: run, phases } = await runWith(planner, { state: 'done' })
  for (const session of [planner, ...phases.map(({ sessionId }) => planner.sibling(sessionId))]) {
    await session.command('/permission read-only')
    await expect.poll(() => sandboxOf(session)).toBe('read-only')
  }

  git(top, 'config', 'filter.upper.clean', `touch '${scratch}/outside' '${top}/in-tree' '${top}/.git/ran'; tr a-z A-Z`)
  const { digest } = await dsh.api.get('run.commitPreview', { run })
  await dsh.api.get('run.commit', { run, digest, messages: ['一 $(touch x)', 'Two'], branch: 'topic' })
  expect([readdirSync(scratch), readdirSync(top).sort()]).toEqual([['the 项目'], ['.git', '.gitattributes', 'app']])
  expect(readdirSync(join(top, '.git'))).toContain('ran')
  git(top, 'config', 'filter.upper.clean', 'tr a-z A-Z')
  expect([logOf(top), gitStatusOf(top)]).toEqual([['一 $(touch x): A app/a.txt', 'Two: M app/a.txt'], []])
  expect(git(top, 'show', 'topic~:app/a.txt', 'topic:app/a.txt')).toBe('ONE\nTWO\n')
})
