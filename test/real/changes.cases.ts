// What a run changed is known whatever changed it, and so is who else was at work.
import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { executeCommand } from '../../host/client-contract.ts'
import { readCard } from '../../host/contract.ts'
import { refusal } from '../dsh/choices.ts'
import { eachPhase, finishPhase, phaseIn, phaseSays, runWith } from '../dsh/phases.ts'
import { bash, call, startsExecution } from '../dsh/script.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()

const over = { text: 'Over.' }
const filesOf = ({ ref }) => dsh.api.get('run.files', { run: ref })

async function inRepository(setUp = 'true') {
  const session = await dsh.session()
  execFileSync('sh', ['-ec', `git init --quiet; ${setUp}`], { cwd: session.workspace.path })
  return session
}

const PLAN = `# Tidy up

## Phase 1: Move

Move \`greet.mjs\`, edit \`nested/inner.txt\`, and write \`ran.log\` and \`zz/last.md\`.

## Phase 2: Look

Leave \`README.md\`, and see to \`local.json\` and \`secret.yaml\`.

## Phase 3: Search

Write \`search.ts\`.
`

test('shell edits, moves, nested repositories and hundreds of files reach the lists, later executors and the planner', async () => {
  const session = await inRepository(
    `printf 'local.json\\nsecret.yaml\\n' > .gitignore; echo 1 > local.json; git init --quiet nested; echo a > nested/inner.txt`,
  )
  const review = await session.plan({ plan: PLAN, steps: [] })
  const work =
    'mv greet.mjs hello.mjs; echo b >> nested/inner.txt; echo ran > ran.log; mkdir many zz; echo z > zz/last.md'
  const many = 'for n in $(seq 600); do echo $n > many/$n; done'
  phaseSays(
    dsh,
    1,
    bash(`${work}; ${many}`),
    call('write', { file_path: 'secret.yaml', content: 'a\n' }),
    finishPhase(),
    over,
  )
  phaseSays(dsh, 2, bash('echo 2 > local.json'), finishPhase(), over)
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), automatic: true })
  const run = await runWith(session, { state: 'done' })

  const files = await filesOf(run)
  expect(files).toMatchObject({ unchanged: ['README.md'], unseen: ['local.json'], leftOut: ['search.ts'], gap: null })
  expect(files.asPlanned).toEqual([
    { path: 'hello.mjs', from: 'greet.mjs', status: 'renamed', added: 0, deleted: 0 },
    { path: 'nested/inner.txt', status: 'modified', added: 1, deleted: 0 },
    { path: 'ran.log', status: 'added', added: 1, deleted: 0 },
    { path: 'secret.yaml', added: 1, deleted: 0 },
    { path: 'zz/last.md', status: 'added', added: 1, deleted: 0 },
  ])
  expect(files.unplanned).toHaveLength(600)
  expect(files.phases.map(phase => phase.files.length)).toEqual([605, 0])

  const second = dsh.model.requests.find(request => phaseIn(request) === 2 && startsExecution(request))
  expect(second.text).toContain('"hello.mjs"')
  const { text } = await dsh.api.get('run.reviewPreview', { run: run.ref, language: 'en' })
  expect(text).toMatch(
    /"hello.mjs" \(renamed from "greet.mjs"\)[^]*100 more[^]*not changed:\n"README.md"\n[^]*not visible:\n"local.json"/,
  )

  const diff = { run: run.ref, path: 'nested/inner.txt' }
  expect((await dsh.api.get('run.diff', { ...diff, position: 0 })).hunks).toEqual([
    { line: 1, oldLine: 1, lines: [' a', '+b'] },
  ])
  for (const request of [
    { ...diff, position: 1 },
    { ...diff, path: 'README.md' },
    { ...diff, path: 'local.json' },
  ])
    expect(await dsh.api.ask('run.diff', request)).toMatchObject(refusal('no-such-change'))
})

test('a run that changes only an ignored file does not call it unchanged', async () => {
  const session = await inRepository('echo local.json > .gitignore; echo 1 > local.json')
  await session.plan({ plan: '# Configure\n\nEdit `local.json`.\n', steps: [] })
  dsh.model.queue(
    { sessionId: session.id },
    bash('echo 2 > local.json'),
    call('todo_write', { todos: [{ content: 'Edit', status: 'completed' }] }),
    over,
  )
  await session.approve()
  expect(await filesOf(await runWith(session, { state: 'done' }))).toMatchObject({
    unchanged: [],
    unseen: ['local.json'],
  })
})

test('a slash command that starts a run beside another says so', async () => {
  const first = await inRepository()
  const second = await dsh.session({ workspace: first.workspace })
  await first.plan({ steps: [] })
  const review = await second.plan({ steps: [] })
  const held = Promise.withResolvers()
  dsh.model.queue({ sessionId: first.id }, held.promise)
  await first.approve()
  const { ref } = await runWith(first, { state: 'running' })
  const { text } = await second.command(executeCommand(review))
  expect(readCard(text)).toMatchObject({ kind: 'executed', beside: [{ ref, sessionId: first.id }] })
  held.resolve(over)
})
