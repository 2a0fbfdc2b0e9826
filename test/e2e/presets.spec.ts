import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from '../dsh/dsh.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { explore, PLAN } from '../dsh/script.ts'
import { refusal, ROUTES } from '../dsh/choices.ts'
import { expectRanOnce, expectStillPending, occurrences } from '../dsh/outcome.ts'

const row = (name: string, config?: object) => ({ id: name, name: `@deepseek-ai/dsh-${name}`, config })
const isolated = (service: string, ...config: object[]) =>
  ({ id: `${service}-group`, name: 'cordis:group', group: true, isolate: { [service]: true }, config })

function addPreset(dsh: Dsh, id: string, rows: object[]): string {
  const directory = join(dsh.home, '.agent-presets', id)
  mkdirSync(directory, { recursive: true })
  writeFileSync(join(directory, 'agent.cordis.yml'), JSON.stringify(rows))
  return id
}

test('an agent with no delegation and no compaction is told of neither, and its plan still runs', async ({ dsh }) => {
  const planning = isolated('planMode', row('plan-mode', { section: 'You are in plan mode.' }))
  const session = await dsh.session({ preset: addPreset(dsh, 'bare', [row('tool-bash'), planning]) })
  const review = await session.plan()
  const { system } = session.requests()[0]!
  expect(system).toContain('one short question at a time')
  expect(system).not.toMatch(/subagent|spawn_teammate|explorers/)

  expect(await dsh.api.ask('execute', { ...ROUTES.summary, review })).toMatchObject(refusal('compaction-unavailable'))
  await expectStillPending(session)
})

// The shipped Minimal preset of DSH 0.1 cannot compact at all. This is its persona with compaction added.
test('the plan outlives compaction under a persona that drops prompt sections', async ({ dsh, model, session }) => {
  const persona = row('persona', { text: 'You are an assistant.', complete: true, includeRuntimeContext: false })
  const compaction = isolated('compaction', row('compaction-basic'), row('command-compact'))
  const preset = addPreset(dsh, 'minimal-compacting', [persona, row('tool-bash'), compaction])
  const plan = `${PLAN}3. Keep {{x}}.\n`
  const { sessionId } = await dsh.api.get('execute', { review: await session.plan({ plan }), route: 'fresh', options: { preset } })
  await expectRanOnce(session, sessionId)

  const executor = session.sibling(sessionId)
  model.queue({ sessionId }, explore())
  await executor.chat('Work a while.')
  await executor.idle()
  expect(await executor.command('/compact')).toMatchObject({ kind: 'success' })
  await executor.chat('Go on.')
  const { system, text } = executor.requests().at(-1)!
  expect([system, occurrences(text, plan)]).toEqual(['You are an assistant.', 1])
})
