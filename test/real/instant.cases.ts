import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, expect, test } from 'vitest'
import { ROUTES } from '../dsh/choices.ts'
import { configure, readings, toolResults, work } from '../dsh/compaction-settings.ts'
import { expectRanOnce } from '../dsh/outcome.ts'
import { bash, call, explore, PLAN } from '../dsh/script.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()
afterEach(() => dsh.api.get('compaction.reset'))

test('Instant keeps a loaded skill and all of the unchanged file that the plan edits, and hides the other reads', async () => {
  const workspace = await dsh.workspace()
  const names = ['queue', 'other', 'stale']
  const files = [
    ...names.map(name => [`src/${name}.js`, `// the ${name} module\n`.repeat(600)]),
    [
      '.agents/skills/house-style/SKILL.md',
      `---\nname: house-style\ndescription: How code is written here.\n---\n${'Name things well.\n'.repeat(600)}`,
    ],
  ]
  for (const [path, text] of files) {
    mkdirSync(dirname(join(workspace.path, path!)), { recursive: true })
    writeFileSync(join(workspace.path, path!), text!)
  }
  await configure(dsh, Object.fromEntries(['trim', 'bulky', 'fold'].map(id => [id, { protectedTools: [] }])))
  const session = await dsh.session({ workspace })
  const review = await session.plan({
    plan: `${PLAN}3. Edit \`src/queue.js\` and \`src/stale.js\`.\n`,
    steps: [
      call('skill', { name: 'house-style' }),
      ...names.map(name => call('read', { file_path: `src/${name}.js` })),
      call('read', { file_path: 'src/queue.js', offset: 40, limit: 5 }),
      bash('sleep 0.05; echo >> src/stale.js'),
      ...readings(7, 2000),
    ],
  })
  const [skill, queue, other, stale] = toolResults(session.requests().at(-1)!)
  expect([skill, other, stale]).toEqual(
    ['Name things well.', 'the other module', 'the stale module'].map(part => expect.stringContaining(part)),
  )
  await dsh.api.get('execute', { review, ...ROUTES.instant })

  const first = await expectRanOnce(session)
  expect(toolResults(first).slice(0, 2)).toEqual([skill, queue])
  expect(first.text).not.toMatch(/the (other|stale) module/)
})

test('automatic compaction starts where the panel says', async () => {
  await configure(dsh, { bulky: {} }, { thresholdPercent: 90 })
  const models = (await dsh.api.get('compaction.models')).flatMap(provider => provider.models)
  expect(models[0].window).toEqual({
    tokens: 1_000_000,
    latestThreshold: 678_464,
  })
  const { window } = models.find(({ id }) => id === 'acme-medium')
  const threshold = Math.min(0.9 * window.tokens, window.latestThreshold)

  const session = await dsh.session()
  await session.useModel('acme', 'acme-medium')
  await work(session, readings(4, 15_000))
  // Each turn adds about 1,100 tokens.
  let tokens = 0
  while (session.events('compaction/prune').length === 0 && tokens < threshold + 1500) {
    tokens = await dsh.probe('tokens', { sessionId: session.id })
    await work(session, [explore(4000)])
  }
  expect(Math.abs(tokens - threshold)).toBeLessThan(1500)
})

test("a retention that leaves no room under DSH's own cap does not stop compaction", async () => {
  await configure(dsh, { bulky: {} }, { thresholdPercent: 90, retainPercent: 60 })
  const session = await dsh.session()
  await session.useModel('acme', 'acme-medium')
  expect((await work(session, readings(7))).text).toContain('output hidden')
})
