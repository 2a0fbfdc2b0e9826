import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { refusal, ROUTES } from '../dsh/choices.ts'
import { expectRanOnce, expectStillPending, occurrences } from '../dsh/outcome.ts'
import { explorationFor, PLAN, submitPlan } from '../dsh/script.ts'
import { cards, planned, useDsh } from './host.ts'

const dsh = useDsh()
const EDITED = PLAN.replace('Report that it is done.', 'Say nothing.')
const COMMENT = { section: '0:Steps', heading: 'Steps', text: '为什么要追加？' }

const dialog = session => dsh.api.get('dialog', { sessionId: session.id })
const inside = (session, path) => join(session.workspace.path, path)

/** A link in the workspace to a folder outside it. */
function linkOut(session) {
  const outside = mkdtempSync(join(tmpdir(), 'great-plan-outside-'))
  onTestFinished(() => rmSync(outside, { recursive: true }))
  writeFileSync(join(outside, 'plan.md'), PLAN)
  symlinkSync(outside, inside(session, 'out'))
  return outside
}

test.each(Object.entries(ROUTES))(
  '%s: the edit arrives once, and is not offered for the next plan',
  async (_name, route) => {
    const { session, review } = await planned(dsh, { steps: explorationFor(route) })
    const { hash } = await dsh.api.get('revision.use', { review, text: EDITED })
    await dsh.api.get('revision.comment', { review, comment: COMMENT })
    const { sessionId } = await dsh.api.get('execute', { ...route, review, revision: hash })
    expect(occurrences((await expectRanOnce(session, sessionId)).text, EDITED)).toBe(1)
    expect((await dialog(session)).revising.revision.text).toBe(EDITED)
    await session.plan({ plan: '# The next plan' })
    expect((await dialog(session)).revising).toMatchObject({ revision: null, earlierRevision: null, comments: [] })
  },
)

test('on a dismissed review, two clicks send the comments once, and a draft comes back', async () => {
  const { session, review } = await planned(dsh)
  await session.dismiss()
  expect(await dsh.api.ask('revision.send', { review })).toMatchObject(refusal('nothing-to-send'))
  await dsh.api.get('revision.comment', { review, comment: COMMENT })
  dsh.model.queue({ sessionId: session.id }, submitPlan(EDITED))
  await Promise.all([1, 2].map(() => dsh.api.ask('revision.send', { review, language: 'zh' })))
  await session.review(EDITED)
  const { text, planMode } = session.requests().at(-1)!
  expect([occurrences(text, COMMENT.text), occurrences(text, PLAN), planMode]).toEqual([1, 1, true])
  expect((await dialog(session)).revising).toMatchObject({ comments: [], draft: { changes: [], answered: [COMMENT] } })

  const { sessionId } = await dsh.api.get('execute', { route: 'fresh', review: await session.review(EDITED) })
  const first = await expectRanOnce(session, sessionId)
  expect(occurrences(first.text, `“Steps”: ${COMMENT.text}`)).toBe(1)
  expect(first.text).not.toContain('重新提交审阅')
})

test('the longest edit reaches the planner whole', async () => {
  const { session, review } = await planned(dsh)
  const added = Array.from({ length: 9000 }, (_, index) => `第${index}项不可删除。`).join('')
  await dsh.api.get('revision.use', { review, text: `${PLAN}\n${added}` })
  dsh.model.queue({ sessionId: session.id }, submitPlan(EDITED))
  await dsh.api.get('revision.send', { review })
  await session.review(EDITED)
  expect(occurrences(session.requests().at(-1)!.text, added)).toBe(1)
})

test('a comment on a file goes to the planner with the plan, in plan mode', async () => {
  const session = await dsh.session()
  writeFileSync(inside(session, 'plan.md'), PLAN)
  await session.command('/great-plan plan.md')
  const { review } = await dialog(session)
  await dsh.api.get('revision.comment', { review, comment: COMMENT })
  dsh.model.queue({ sessionId: session.id }, submitPlan(EDITED))
  await dsh.api.get('revision.send', { review })
  await session.review(EDITED)
  expect(occurrences(session.requests().find(({ kind }) => kind === 'turn')!.text, PLAN)).toBe(1)
  expect((await dialog(session)).revising.draft.answered).toMatchObject([COMMENT])
})

test('a deletion shows even if no page was open when the plan was written', async () => {
  const session = await dsh.session()
  await session.plan({ plan: '# Greet\n\nChange `greet.mjs`.' })
  await session.dismiss()
  rmSync(inside(session, 'greet.mjs'))
  expect((await dialog(session)).revising.stale).toEqual([{ path: 'greet.mjs', deleted: true }])
})

test('a path is taken as people give it', async () => {
  const session = await dsh.session()
  mkdirSync(inside(session, '文档'))
  const paths = ['文档/my plan.md', '@odd.md']
  for (const path of paths) writeFileSync(inside(session, path), `# ${path}`)
  const forms = [
    '文档/my plan.md',
    '  "文档/my plan.md" ',
    "'./文档/my plan.md'",
    '“文档/my plan.md”',
    '@"文档/my plan.md"',
    '文档/my\\ plan.md',
    '文档\\my plan.md',
  ]
  for (const typed of [...forms, inside(session, paths[0]), '@odd.md']) {
    await session.command(`/great-plan ${typed}`)
    const path = paths[typed === '@odd.md' ? 1 : 0]
    expect(await dialog(session), typed).toMatchObject({ plan: `# ${path}`, origin: { kind: 'file', path } })
    expect(
      cards(session).filter(({ kind }) => kind === 'failed'),
      typed,
    ).toEqual([])
  }
})

test('a file that holds no plan, or lies outside, is refused by name', async () => {
  const session = await dsh.session()
  const outside = linkOut(session)
  mkdirSync(inside(session, 'folder'))
  const files = {
    'empty.md': ['file-empty', '\uFEFF \r\n'],
    'only.md': ['file-empty', '---\na: b\n---\n'],
    'utf16.md': ['file-not-text', Buffer.from('\uFEFF# Plan', 'utf16le')],
    'gbk.md': ['file-not-text', Buffer.from([0x23, 0x20, 0xbc, 0xc6, 0xbb, 0xae])],
    'late.md': ['file-not-text', `${'a'.repeat(20_000)}\0`],
    'long.md': ['file-too-long', '字'.repeat(128_001)],
    'huge.md': ['file-too-long', 'a'.repeat(2_000_000)],
    'absent.md': ['file-missing'],
    'folder': ['file-is-folder'],
    'out/plan.md': ['file-outside'],
    '../plan.md': ['file-outside'],
    [join(outside, 'plan.md')]: ['file-outside'],
  }
  for (const [path, [code, content]] of Object.entries(files)) {
    if (content !== undefined) writeFileSync(inside(session, path), content)
    await session.command(`/great-plan ${path}`)
    await expect.poll(() => cards(session).at(-1)).toEqual({ kind: 'failed', failure: { code, detail: path } })
  }
  expect(session.requests()).toEqual([])
})

test('saving stays inside the directory and the permission', async () => {
  const { session, review } = await planned(dsh)
  const outside = linkOut(session)
  const save = path => dsh.api.ask('plan.save', { review, path })
  expect(await save(' "笔记/my plan" ')).toEqual({ ok: true, value: { path: '笔记/my plan.md' } })
  expect(readFileSync(inside(session, '笔记/my plan.md'), 'utf8')).toBe(PLAN)
  expect(await save('笔记/')).toMatchObject(refusal('file-is-folder'))
  expect(await save('out/new.md')).toMatchObject(refusal('file-outside'))
  await session.command('/permission read-only')
  expect(await save('new.md')).toMatchObject(refusal('file-denied', { detail: 'new.md' }))
  expect([join(outside, 'new.md'), inside(session, 'new.md')].filter(existsSync)).toEqual([])
})

test('a page that has not seen the edit cannot run the plan without it', async () => {
  const { session, review } = await planned(dsh)
  await dsh.api.get('revision.use', { review, text: `${PLAN}\nAnd more.\n` })
  expect(await dsh.api.ask('execute', { review, route: 'in-place', unedited: true })).toMatchObject(
    refusal('revision-changed'),
  )
  await expectStillPending(session)
})

test('with the file of edits cut short, the dialog and the card say so, and the file is left alone', async () => {
  const { session, review } = await planned(dsh)
  await dsh.api.get('revision.use', { review, text: EDITED })
  await dsh.stop()
  const file = join(dsh.home, 'storages', 'great_plan_revisions.json')
  writeFileSync(file, readFileSync(file).subarray(0, 40))
  await dsh.start()
  const damage = { code: 'storage-damaged', detail: file }
  expect(await dialog(session)).toMatchObject({ waiting: { unreadable: true }, revising: { unreadable: damage } })
  expect(await dsh.api.ask('revision.use', { review, text: EDITED })).toEqual({ ok: false, failure: damage })
  expect(readFileSync(file)).toHaveLength(40)
})
