// The adapter tells of every call that may change a file, so that each change goes to whoever made it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CODE_PRESET } from '../dsh/choices.ts'
import { runsOf, runWith } from '../dsh/phases.ts'
import { bash, call } from '../dsh/script.ts'
import { commitAll, writeFiles } from '../dsh/tree.ts'
import { until } from '../dsh/until.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()

const OVER = { text: 'Over.' }
const QUESTIONS = [{ id: 'q', question: 'Which?', options: [{ label: 'A' }, { label: 'B' }] }]
const write = (path: string) => call('write', { file_path: path, content: '1\n' })

/** The commands wait for files in `.git`, which no checkpoint has. */
const waitFor = (name: string) => `until test -e .git/${name}; do sleep 0.05; done`

/** Approves a plan in a repository. A reply that is a function is called while the model thinks. */
async function executing(replies, options?) {
  const session = await dsh.session(options)
  const { path } = session.workspace
  commitAll(path)
  const user = {
    writes: (name: string) => writeFiles(path, { [name]: 'Mine' }),
    sees: (name: string) => until(name, () => existsSync(join(path, name))),
  }
  if (options) {
    const code = `return await tools.exit_plan_mode({ plan: '# Plan' })`
    dsh.model.queue({ sessionId: session.id }, call('run_code', { code, description: 'Submit the plan' }))
    await session.command('/plan Plan it.')
  } else await session.plan({ steps: [] })
  await session.question()
  dsh.model.on({ sessionId: session.id }, () => {
    const reply = replies.shift() ?? OVER
    return typeof reply === 'function' ? reply(user) : reply
  })
  await session.approve()
  return { session, user }
}

/** Says for each changed file whose it is, by the preview of an undo. */
async function authorsIn(session) {
  const [{ ref }] = await runsOf(session)
  const { files, byOthers = [], doubts } = await dsh.api.get('run.undoPreview', { run: ref, position: 0 })
  const byConflict = Object.entries(Object.groupBy(files, ({ conflict }) => conflict ?? 'run'))
  const lists = byConflict.map(([author, some]) => [author, some.map(({ path }) => path)])
  return { ...Object.fromEntries(lists), byOthers, doubts }
}

test("commands and edits are the run's, also a subagent's, and what changes while it thinks or waits is not", async () => {
  const delegated = [bash('touch child-command'), write('child-edit'), OVER]
  dsh.model.on({}, ({ messages }) =>
    messages.some(({ role, text }) => role === 'user' && text.includes('HELP-ME')) ? delegated.shift() : undefined,
  )
  const wider = { sandbox_permissions: 'danger-full-access', justification: 'It is needed.' }
  const { session, user } = await executing([
    bash('touch command'),
    ({ writes }) => (writes('thinking'), write('written')),
    call('read', { file_path: 'greet.mjs' }),
    call('edit', { file_path: 'greet.mjs', old_string: 'Hello', new_string: 'Goodbye' }),
    call('ask_user_question', { questions: QUESTIONS }),
    call('bash', { command: 'touch allowed', description: 'Touch', ...wider }),
    call('subagent', { description: 'Help', prompt: 'HELP-ME', run_in_background: true }),
  ])
  await session.question()
  user.writes('question')
  await session.answer(['A'])
  await until('the request', () => dsh.api.forwarded.asksPermission(session.id))
  user.writes('permission')
  await dsh.api.forwarded.allowOnce(session.id)
  await user.sees('child-edit')
  await runWith(session, { state: 'done' })
  await session.idle()
  expect(await authorsIn(session)).toEqual({
    run: ['allowed', 'child-command', 'child-edit', 'command', 'greet.mjs', 'written'],
    byOthers: ['permission', 'question', 'thinking'],
  })
})

test("another session's edit is its own, and its command or a background job leaves a doubt", async () => {
  const job = `${waitFor('job')}; touch job; ${waitFor('end')}`
  const { session, user } = await executing([
    bash(`touch own; ${waitFor('edited')}`),
    bash(`touch overlapped; ${waitFor('commanded')}`),
    call('bash', { command: job, description: 'Work on', run_in_background: true }),
    async ({ writes, sees }) => (writes('.git/job'), await sees('job'), bash('touch .git/end')),
  ])
  const other = await dsh.session({ workspace: session.workspace })
  dsh.model.queue({ sessionId: other.id }, write('their-edit'), OVER, bash('touch their-command'), OVER)
  await user.sees('own')
  await other.chat('Edit.')
  user.writes('.git/edited')
  await user.sees('overlapped')
  await other.chat('Run.')
  user.writes('.git/commanded')
  await user.sees('.git/end')
  await until('the job to end', () =>
    dsh.inside(
      (ctx, id) =>
        ctx
          .get('jobs')
          .list(id)
          .every(job => job.status !== 'running'),
      session.id,
    ),
  )
  await session.idle()
  expect(await authorsIn(session)).toEqual({
    run: ['own'],
    unsure: ['job', 'overlapped', 'their-command'],
    byOthers: ['their-edit'],
    doubts: ['commands', 'background'],
  })
})

test("a program's calls are the run's, and what changes while it asks a question is not", async () => {
  const code = `await tools.bash({ command: 'touch command', description: 'Touch' })
    await tools.ask_user_question({ questions: ${JSON.stringify(QUESTIONS)} })
    await tools.write({ file_path: 'written', content: '1' })`
  const { session, user } = await executing(
    [call('run_code', { code, description: 'Work' }), ({ writes }) => (writes('thinking'), OVER)],
    { preset: CODE_PRESET },
  )
  await session.question()
  user.writes('question')
  await session.answer(['A'])
  await runWith(session, { state: 'done' })
  expect(await authorsIn(session)).toEqual({ run: ['command', 'written'], byOthers: ['question', 'thinking'] })
})

test("a command that is stopped is the run's, and one that DSH dies in leaves a doubt", async () => {
  const { session, user } = await executing([
    bash(`touch stopped; ${waitFor('never')}`),
    bash(`touch killed; ${waitFor('dead')}`),
  ])
  await user.sees('stopped')
  await session.call('cancel')
  await session.idle()
  expect(await authorsIn(session)).toEqual({ run: ['stopped'], byOthers: [] })

  user.writes('resting')
  await session.send('Go on.')
  await user.sees('killed')
  await dsh.stop('SIGKILL')
  user.writes('.git/dead')
  user.writes('down')
  await dsh.start()
  expect(await authorsIn(session)).toEqual({
    run: ['stopped'],
    unsure: ['down', 'killed'],
    byOthers: ['resting'],
    doubts: ['interrupted'],
  })
})

test('a request that was queued behind the work is a later turn, though the session never rested', async () => {
  const { session, user } = await executing([bash(`touch work; ${waitFor('queued')}`), OVER, bash('touch essay')])
  await user.sees('work')
  await session.send('Write an essay on owls.')
  user.writes('.git/queued')
  await user.sees('essay')
  await session.idle()
  expect(await authorsIn(session)).toEqual({ run: ['work'], later: ['essay'], byOthers: [] })
})
