// The revising endpoints, over a log in memory and a real folder.
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { revisingOf, revisionHandlers } from '../../host/api/revision.ts'
import { Refusal } from '../../host/contract/refusal.ts'
import { sha256 } from '../../host/hash.ts'
import { Operations } from '../../host/session/operations.ts'
import { lineageOf } from '../../host/plan/lineage.ts'
import { latestPlan } from '../../host/plan/plans.ts'
import { typedPath } from '../../host/plan/typed-path.ts'
import { readPlanFile } from '../../host/revision/plan-file.ts'
import { Revisions } from '../../host/storage/revisions.ts'
import { memoryTable } from './simulated-host.ts'

const DAY = 86_400_000

function project(table = memoryTable(), directory = mkdtempSync(join(tmpdir(), 'great-plan-revising-'))) {
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  const at = (path: string) => join(directory, path)
  const read = (path: string) => readFileSync(at(path), 'utf8')
  function write(path: string, text: string, daysAgo = 0) {
    mkdirSync(dirname(at(path)), { recursive: true })
    writeFileSync(at(path), text)
    const time = new Date(Date.now() - daysAgo * DAY)
    utimesSync(at(path), time, time)
  }
  const files = {
    async read(path: string) {
      try {
        return { path, text: read(path) }
      } catch {
        throw new Refusal('file-missing', { detail: path })
      }
    },
    write: async (path: string, text: string) => (write(path, text), { path }),
  }
  const sessions = new Map()
  const dsh = { open: async id => sessions.get(id), warn: vi.fn() }
  const services = { dsh, revisions: new Revisions(table, dsh.warn), operations: new Operations() }
  const handlers = revisionHandlers(services)

  function open(id = `session-${sessions.size}`) {
    const entries = []
    const feedback = []
    const log = entry => entries.push({ ...entry, seq: entries.length })
    const session = {
      id,
      files,
      entries: () => entries,
      location: () => ({ directory }),
      running: () => false,
      review: async () => ({ sendBack: async text => feedback.push(text) > 0 }),
    }
    sessions.set(id, session)
    const latest = () => latestPlan(id, entries)
    const ask = (endpoint, request = {}) => handlers[endpoint]({ review: latest().review, language: 'en', ...request })
    const add = (plan, origin, writtenAt) =>
      log({ type: 'plan', callId: `c${entries.length}`, plan, origin, writtenAt })
    return {
      entries,
      feedback,
      log,
      ask,
      review: () => latest().review,
      shown: () => revisingOf(services, { session, plan: latest() }),
      submit: (plan, daysAgo = 0) => add(plan, { kind: 'review' }, Date.now() - daysAgo * DAY),
      answer: plan => add(plan, { kind: 'answer' }, Date.now()),
      async offer(typed) {
        const { path, plan, writtenAt } = await readPlanFile(session, typed)
        add(plan, { kind: 'file', path }, writtenAt)
      },
      comment: (section, text, more = {}) =>
        ask('revision.comment', { comment: { section, heading: section.slice(2), text }, ...more }),
    }
  }
  return { at, read, write, open }
}

const NOTHING = { revision: null, earlierRevision: null, comments: [] }
const PHASES = ['Store', 'API', 'Page']
const phased = (names = PHASES, tests = (_name: string) => 'Run the suite.') =>
  `# Uploads\n\n${names.map((name, at) => `## Phase ${at + 1}: ${name}\n\nBuild the ${name}.\n\n### Tests\n\n${tests(name)}\n`).join('\n')}`

describe('words belong to their plan', () => {
  async function annotated(session) {
    await session.comment('0:A', 'On A')
    await session.ask('revision.use', { text: '# A\n\nMine' })
    return { revision: { text: '# A\n\nMine' }, comments: [{ text: 'On A' }] }
  }

  test('another file gets none of them, and they are there when the first comes back', async () => {
    const { write, open } = project()
    for (const name of 'AB') write(`${name}.md`, `# ${name}`)
    const session = open()
    await session.offer('A.md')
    const words = await annotated(session)
    const first = session.review()
    await session.offer('B.md')
    expect(await session.shown()).toMatchObject(NOTHING)
    await session.comment('0:A', 'On A', { review: first })
    expect(await session.shown()).toMatchObject(NOTHING)
    session.log({ type: 'verdict', approved: true })
    await session.offer('A.md')
    expect(await session.shown()).toMatchObject(words)
  })

  test('a draft keeps them past a file, and a new spell of plan mode starts clean', async () => {
    const { write, open } = project()
    write('B.md', '# B')
    const session = open()
    session.log({ type: 'plan-mode', active: true })
    session.submit('# A')
    const { revision, comments } = await annotated(session)
    await session.offer('B.md')
    expect(await session.shown()).toMatchObject(NOTHING)
    session.submit('# A\n\nAgain')
    expect(await session.shown()).toMatchObject({ earlierRevision: revision, comments })
    for (const active of [false, true]) session.log({ type: 'plan-mode', active })
    session.submit('# C')
    expect(await session.shown()).toMatchObject(NOTHING)
  })

  test('talk after a submitted plan does not take them', async () => {
    const session = project().open()
    session.log({ type: 'plan-mode', active: true })
    session.submit('# A')
    await annotated(session)
    session.answer('# Thoughts')
    expect(await session.shown()).toMatchObject(NOTHING)
  })

  test('a tab that has not seen an edit or a comment erases neither', async () => {
    const session = project().open()
    session.submit('# A')
    const { revision } = await annotated(session)
    const unaware = [
      ['revision.use', { text: '# A' }],
      ['revision.use', { text: '# Other' }],
      ['revision.discard', {}],
    ]
    for (const [endpoint, request] of unaware)
      await expect(session.ask(endpoint, { ...request, replaces: null })).rejects.toThrow('revision-changed')
    await session.comment('0:A', 'Al', { replaces: '' })
    // Twice, as after an answer that was lost.
    for (const _ of [1, 2]) await session.comment('0:A', 'Also', { replaces: 'Al' })
    expect(await session.shown()).toMatchObject({ revision, comments: [{ text: 'On A\n\nAlso' }] })
  })

  test('storage that cannot be read is not taken for none', async () => {
    const damage = { code: 'storage-damaged', detail: 'great_plan_revisions.json' }
    const later = memoryTable(new Map([['s', { version: 99 }]]))
    for (const [table, code] of [
      [{ ...memoryTable(), damage }, damage.code],
      [later, 'record-unreadable'],
    ]) {
      const session = project(table).open('s')
      session.submit('# A')
      expect((await session.shown()).unreadable).toMatchObject({ code })
    }
  })
})

describe('a comment on the tests of the second phase', () => {
  async function commented(plan = phased()) {
    const session = project().open()
    session.submit(plan)
    await session.comment('1:Tests', 'Add a load test.')
    return session
  }
  const placeOf = async session => {
    const [{ parents, heading, quote }] = (await session.shown()).comments
    return quote ? [...parents, heading].join(' / ') : 'gone'
  }
  const numbersOnly = text => text.replace(/(Phase \d): \w+/g, '$1')

  test.each(
    [
      ['the first phase is deleted', phased(['API', 'Page']), 'Phase 1: API / Tests'],
      ['a phase is put before it', phased(['Backup', ...PHASES]), 'Phase 3: API / Tests'],
      ['the phases are reordered', phased(['API', 'Page', 'Store']), 'Phase 1: API / Tests'],
      ['its phase is renamed', phased().replace(': API', ': 接口'), 'Phase 2: 接口 / Tests'],
      ['it is renamed', phased().replaceAll('Tests', 'Checks'), 'Phase 2: API / Checks'],
      ['it is rewritten', phased(['API'], name => `Curl the ${name}.`), 'Phase 1: API / Tests'],
      [
        'the title and line endings change',
        phased().replace('Uploads', 'X').replaceAll('\n', '\r\n'),
        'Phase 2: API / Tests',
      ],
      ['phases have only numbers', numbersOnly(phased(['API', 'Page'])), 'Phase 1 / Tests', numbersOnly(phased())],
      ['its phase is deleted', phased(['Store', 'Page']), 'gone'],
    ].map(([name, text, place, plan]) => ({ name, text, place, plan })),
  )('is right when $name, by an edit or by a new draft', async ({ text, place, plan }) => {
    const session = await commented(plan)
    const before = await placeOf(session)
    await session.ask('revision.use', { text })
    expect(await placeOf(session)).toBe(place)
    await session.ask('revision.discard')
    expect(await placeOf(session)).toBe(before)
    session.submit(text)
    expect(await placeOf(session)).toBe(place)
  })

  test('that was migrated with no anchor is found by its place in the edit', async () => {
    const rows = new Map()
    const old = await commented()
    const revision = { of: old.review().planHash, hash: 'h', text: phased(['API', 'Page']) }
    const comments = [{ section: '0:Tests', heading: 'Tests', text: 'Old' }]
    rows.set(`s/${lineageOf(old.entries, old.entries[0]).id}`, {
      version: 3,
      planSeq: 0,
      changedAt: 1,
      revision,
      comments,
    })
    const session = project(memoryTable(rows)).open('s')
    session.submit(phased())
    expect((await session.shown()).comments).toMatchObject(comments)
    await session.ask('revision.discard')
    expect(await placeOf(session)).toBe('Phase 2: API / Tests')
  })

  test('reaches the planner with its phase, and comes back beside what changed though it was renamed', async () => {
    const session = await commented()
    const renamed = text => text.replaceAll('Tests', 'Checks')
    await session.ask('revision.use', { text: renamed(phased()) })
    await session.ask('revision.send')
    expect(session.feedback).toEqual([expect.stringContaining('1. “Phase 2: API › Checks”')])
    session.submit(renamed(phased(PHASES, name => `Run the suite.${name === 'API' ? ' Then load it.' : ''}`)))
    const { answered, changes } = (await session.shown()).draft
    expect(JSON.stringify(answered[0].changes)).toContain('Then load it.')
    expect(changes).toEqual([])
  })

  test.each([
    ['unchanged', 'Build the Store.', []],
    ['edited', 'Build the new Store.', ['new ']],
  ])('of a section that the next draft moves, %s, is beside that section', async (_name, body, added) => {
    const session = project().open()
    session.submit(phased())
    await session.comment('0:Store', 'Do this last.')
    await session.ask('revision.send')
    session.submit(phased(['API', 'Page', 'Store']).replace('Build the Store.', body))
    const [{ moved, changes }] = (await session.shown()).draft.answered
    expect(moved).toBe(true)
    const marked = changes.filter(({ kind }) => kind !== 'heading')
    expect(marked.map(({ kind }) => kind)).toEqual(['changed', ...added.map(() => 'changed')])
    expect(marked.flatMap(({ spans }) => spans.filter(({ change }) => change).map(({ text }) => text))).toEqual([
      '1',
      '3',
      ...added,
    ])
  })

  test('is not called unanswered when its section was removed before sending', async () => {
    const session = await commented()
    await session.ask('revision.use', { text: phased(['Store', 'Page']) })
    await session.ask('revision.send')
    session.submit(phased(['Store', 'Page']))
    expect((await session.shown()).draft.answered).toMatchObject([{ gone: true, parents: ['Phase 2: API'] }])
  })
})

describe('a plan file', () => {
  const PLAN = '# Uploads\n\n1. Change `src/a.ts`.\n2. Fold `src/b.ts` into it.\n3. Add `src/new.ts`.\n'

  test('keeps its front matter and line endings when saved over, and another file does not', async () => {
    const { write, read, open } = project()
    for (const path of ['own.md', 'other.md']) write(path, '---\r\nowner: 小明\r\n---\r\n\r\n# A\r\n')
    const session = open()
    await session.offer('own.md')
    const { hash } = await session.ask('revision.use', { text: '# A\n\nMine\n' })
    for (const path of ['own.md', 'other.md']) await session.ask('plan.save', { path, revision: hash, overwrite: true })
    expect(read('own.md')).toBe('---\r\nowner: 小明\r\n---\r\n\r\n# A\r\n\r\nMine\r\n')
    expect(read('other.md')).toBe('# A\n\nMine\n')
    expect((await session.shown()).file).toBeUndefined()
  })

  test('is known to have changed, or gone, since it was read', async () => {
    const { at, write, open } = project()
    write('a.md', '# A\n')
    const session = open()
    await session.offer('a.md')
    write('a.md', '---\ndone: no\n---\n# A\r\n')
    expect((await session.shown()).file).toBeUndefined()
    write('a.md', '# A\n\nMore\n')
    expect((await session.shown()).file).toEqual({ state: 'changed' })
    rmSync(at('a.md'))
    expect((await session.shown()).file).toMatchObject({ state: 'unreadable', failure: { code: 'file-missing' } })
  })

  test('that this session saved is known to have changed, until its text is used', async () => {
    const { at, write, open } = project()
    const planner = open()
    const change = async () => (await planner.shown()).file
    planner.submit(PLAN)
    await planner.ask('plan.save', { path: '计划.md' })
    write('计划.md', `\uFEFF${PLAN.replaceAll('\n', '\r\n')}\r\n`)
    await planner.ask('revision.use', { text: `${PLAN}Only in the dialog.\n` })
    planner.submit(`${PLAN}Only in the next draft.\n`)
    expect(await change()).toBeUndefined()

    const text = '# Written anew\n'
    write('计划.md', text)
    expect(await change()).toEqual({ state: 'changed', saved: { path: '计划.md', text } })
    await planner.ask('revision.use', { text })
    expect(await change()).toBeUndefined()
    await planner.ask('revision.discard')
    rmSync(at('计划.md'))
    expect(await change()).toBeUndefined()
  })

  test('that we saved warns of changed and renamed files after a touch-up, in any session', async () => {
    const { at, write, open } = project()
    for (const path of ['src/a.ts', 'src/b.ts']) write(path, '', 5)
    const planner = open()
    planner.submit(PLAN, 3)
    await planner.ask('plan.save', { path: 'plan.md' })
    write('src/a.ts', 'changed', 1)
    renameSync(at('src/b.ts'), at('src/c.ts'))
    write('plan.md', PLAN.replace('Uploads', 'Retry uploads'))
    const session = open()
    await session.offer('plan.md')
    expect(await session.shown()).toMatchObject({
      stale: [
        { path: 'src/a.ts', deleted: false },
        { path: 'src/b.ts', deleted: true },
      ],
    })
    expect((await session.shown()).undated).toBeUndefined()

    write('plan.md', '# Another plan\n\nRead `src/a.ts`.\n')
    await session.offer('plan.md')
    expect(await session.shown()).toMatchObject({ stale: [], undated: { absent: [] } })
  })

  const PROSE = {
    en: '# Uploads\n\nChange `src/a.ts` so that a failed upload is tried again. Keep the old queue until every client has moved over. Tell the support team before the flag goes on.\n',
    zh: '# 上传\n\n修改 `src/a.ts` 让失败的上传自动重试。在所有客户端迁移完成之前保留旧队列。打开开关之前先通知客服团队。\n',
  }
  const REWORKINGS = {
    'rewrapped': text => text.replace(/(\S+ \S+ \S+) |(\p{sc=Han}{5})/gu, '$1$2\n'),
    'edited on every line': text => text.replace(/Uploads|failed|old|support|上传|失败的|旧|客服/g, 'new'),
    'left alone': text => text,
  }

  describe.each(Object.keys(PROSE))('in %s', language => {
    test.each(Object.keys(REWORKINGS))('keeps its warning when %s, and so does a copy', async how => {
      const { write, open } = project()
      write('src/a.ts', '', 5)
      const planner = open()
      planner.submit(PROSE[language], 3)
      await planner.ask('plan.save', { path: 'plan.md' })
      write('src/a.ts', 'changed', 1)
      for (const path of ['notes/copy.md', 'plan.md']) {
        write(path, REWORKINGS[how](PROSE[language]))
        const session = open()
        await session.offer(path)
        expect((await session.shown()).stale).toEqual([{ path: 'src/a.ts', deleted: false }])
      }
    })
  })

  test('from the same template, about other files, is no copy', async () => {
    const { write, open } = project()
    for (const path of ['src/a.ts', 'src/b.ts']) write(path, '', 5)
    const planner = open()
    planner.submit(PROSE.en, 3)
    await planner.ask('plan.save', { path: 'plan.md' })
    write('src/b.ts', 'changed', 1)
    write('other.md', PROSE.en.replace('a.ts', 'b.ts'))
    const session = open()
    await session.offer('other.md')
    expect(await session.shown()).toMatchObject({ stale: [], undated: { absent: [] } })
  })

  test('that an earlier release saved keeps its warning', async () => {
    const rows = new Map()
    const { at, write } = project()
    const lines = ['Uploads', 'Changesrcats'].map(line => sha256(line).slice(0, 8))
    const writtenAt = Date.now() - 3 * DAY
    const copy = {
      path: at('plan.md'),
      notedAt: 1,
      fingerprint: lines,
      writtenAt,
      datedByFile: false,
      files: ['src/a.ts'],
    }
    rows.set('gone/plan', { version: 3, planSeq: 0, changedAt: 1, comments: [], copies: [copy] })
    write('plan.md', PLAN)
    const session = project(memoryTable(rows), at('.')).open()
    await session.offer('plan.md')
    expect((await session.shown()).stale).toEqual([{ path: 'src/a.ts', deleted: true }])
  })

  test('watches a file that only the edit names, from when it was named, and so does the saved edit', async () => {
    const { at, write, open } = project()
    for (const path of ['src/c.ts', 'src/d.ts', 'src/e.ts']) write(path, '', 1)
    const planner = open()
    planner.submit(PLAN, 3)
    const text = `${PLAN}4. Update \`src/c.ts\`, \`src/d.ts\` and \`src/e.ts\`.\n`
    await planner.ask('revision.use', { text })
    expect((await planner.shown()).stale).toEqual([])
    write('src/c.ts', 'changed', -1)
    rmSync(at('src/d.ts'))
    const { hash } = await planner.ask('revision.use', { text: `${text}5. Ship.\n` })
    const stale = [
      { path: 'src/c.ts', deleted: false },
      { path: 'src/d.ts', deleted: true },
    ]
    expect((await planner.shown()).stale).toEqual(stale)

    await planner.ask('plan.save', { path: 'plan.md', revision: hash })
    const session = open()
    await session.offer('plan.md')
    expect((await session.shown()).stale).toEqual(stale)
    await planner.ask('revision.discard')
    expect((await planner.shown()).stale).toEqual([])
  })

  test('is where a plan that was read from it, or saved to it, is saved next', async () => {
    const { write, open } = project()
    write('notes/ROADMAP', PLAN)
    const session = open()
    await session.offer('notes/ROADMAP')
    const { ownFile: path } = await session.shown()
    expect(await session.ask('plan.save', { path, overwrite: true })).toEqual({ path: 'notes/ROADMAP' })

    const planner = open()
    planner.submit(PLAN)
    expect((await planner.shown()).ownFile).toBeUndefined()
    await planner.ask('plan.save', { path: 'mine' })
    expect((await planner.shown()).ownFile).toBe('mine.md')
  })

  test.each([
    ['plan v1.2', 'plan v1.2.md'],
    ['2026.01.05 计划', '2026.01.05 计划.md'],
    ['Move to Node.js', 'Move to Node.js.md'],
    ['plan.', 'plan.md'],
    ['PLAN.MD', 'PLAN.MD'],
    ['plan.txt', 'plan.txt'],
  ])('typed as %j is saved as %j', async (typed, path) => {
    const session = project().open()
    session.submit(PLAN)
    expect(await session.ask('plan.save', { path: typed })).toEqual({ path })
  })

  test('that we did not save says what cannot be known, and keeps its warnings once read', async () => {
    const { write, open } = project()
    write('plan.md', PLAN, 3)
    write('src/a.ts', '', 1)
    const session = open()
    await session.offer('plan.md')
    const { stale, undated } = await session.shown()
    expect(stale).toEqual([{ path: 'src/a.ts', deleted: false }])
    expect(undated.absent).toEqual(['src/b.ts', 'src/new.ts'])
    write('plan.md', `${PLAN}4. Tell the team.\n`)
    await session.offer('plan.md')
    expect(await session.shown()).toMatchObject({ stale, undated })
  })

  test.each([
    ['NFD', 'NFC'],
    ['NFC', 'NFD'],
  ])('named in %s is found, saved and checked when typed in %s', async (onDisk, typed) => {
    const { write, open } = project()
    const [path, named] = ['équipe/계획.md', 'src/café.ts'].map(name => name.normalize(onDisk))
    write(path, `# A\n\nChange \`${named.normalize(typed)}\`.`, 1)
    write(named, '')
    const session = open()
    await session.offer(path.normalize(typed))
    expect((await session.shown()).stale).toEqual([{ path: named, deleted: false }])
    const save = { path: path.normalize(typed).replace('.md', ''), overwrite: true }
    expect(await session.ask('plan.save', save)).toEqual({ path })
  })
})

test.each([
  [String.raw`app\(shop)\plan.md`, 'app/(shop)/plan.md'],
  [String.raw`app\(shop).md`, 'app/(shop).md'],
  [String.raw`app\[id]\my plan.md`, 'app/[id]/my plan.md'],
  [String.raw`app/\(shop\)/\[id\]/plan.md`, 'app/(shop)/[id]/plan.md'],
  [String.raw`plan\(1\).md`, 'plan(1).md'],
  [String.raw`R\&D\ plan.md`, 'R&D plan.md'],
])('%s is the path %s', (typed, path) => {
  expect(typedPath(typed)).toBe(path)
})
