import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { untilFileClockTicks } from '../../dsh/file-clock.ts'
import { startHost } from './host.ts'

/** About 2,500 tokens, and over the size that the trim cuts. */
const contentOf = (label: string) => `<${label}>`.padEnd(10_000, '.') + `</${label}>`

async function exploring() {
  const host = await startHost()
  const { session } = host
  const directory = (session.header.cwd = mkdtempSync(join(tmpdir(), 'instant-')))
  onTestFinished(() => rmSync(directory, { recursive: true }))
  session.user('Plan it')
  const labels: string[] = []
  const call = (label: string, rest: object) => ({ output: contentOf(labels[labels.push(label) - 1]!), ...rest })
  for (const path of ['src/queue.js', 'src/other.js', 'src/队列.js', 'lib/queue.js']) {
    mkdirSync(dirname(join(directory, path)), { recursive: true })
    writeFileSync(join(directory, path), path)
  }
  return {
    ...host,
    directory,
    call,
    read: (path: string, label = path) => call(label, { args: { file_path: path } }),
    /** The labels of the outputs that are whole after Instant. */
    async kept(plan: string) {
      session.filler(8)
      session.submitPlan()
      const estimate = await host.estimate({ plan })
      expect(await host.instant({ plan })).toEqual(estimate)
      return labels.filter(label => session.text().includes(contentOf(label)))
    },
  }
}

describe('Instant and the files that the plan names', () => {
  it('spares the one that it edits, also from a group that read another', async () => {
    const { session, read, kept } = await exploring()
    session.reply('', read('src/queue.js'), read('src/other.js'))
    session.reply('', read('lib/queue.js'))
    expect(await kept('# Plan\n\nEdit `src/queue.js`.')).toEqual(['src/queue.js'])
  })

  it.each([
    ['修改 `src/队列.js`。\r\n', ['src/队列.js']],
    ['Edit `./SRC/Queue.js:12`.', ['src/queue.js']],
    ['Edit `src/q*.js`.', ['src/queue.js']],
    ['Everything is in `src/`.', []],
  ])('reads %j as naming %j', async (plan, expected) => {
    const { session, read, kept } = await exploring()
    for (const path of ['src/queue.js', 'src/队列.js']) session.reply('', read(path))
    expect(await kept(plan)).toEqual(expected)
  })

  it('spares only the latest successful read, however its path was written', async () => {
    const { session, read, kept, directory } = await exploring()
    session.reply('', read('./src/queue.js', 'first'))
    session.reply('', read(join(directory, 'src/queue.js'), 'second'))
    session.reply('', { ...read('src/queue.js', 'failed'), isError: true })
    expect(await kept('Edit `src/queue.js`.')).toEqual(['second'])
  })

  it.each([
    [
      'edited by the log',
      ({ session }) => session.reply('', { name: 'edit', args: { file_path: './src/queue.js' }, output: 'ok' }),
    ],
    ['written on disk', ({ directory }) => writeFileSync(join(directory, 'src/queue.js'), 'new')],
    ['deleted', ({ directory }) => rmSync(join(directory, 'src/queue.js'))],
  ])('hides the read of a file that was since %s', async (_, change) => {
    const host = await exploring()
    host.session.reply('', host.read('src/queue.js'), host.read('src/other.js'))
    await untilFileClockTicks()
    change(host)
    expect(await host.kept('Edit `src/queue.js` and `src/other.js`.')).toEqual(['src/other.js'])
  })

  it.each([
    [0, []],
    [3000, ['src/other.js']],
    [6000, ['src/queue.js', 'src/other.js']],
  ])('spends a budget of %d on the newest that fit', async (namedReadTokens, expected) => {
    const { session, read, kept, configure } = await exploring()
    await configure({}, { namedReadTokens })
    for (const path of ['src/queue.js', 'src/other.js']) session.reply('', read(path))
    session.reply('', { args: { file_path: 'lib/queue.js' }, output: 'x'.repeat(40_000) })
    expect(await kept('Edit `src/queue.js`, `src/other.js` and `lib/queue.js`.')).toEqual(expected)
  })
})

describe('Instant and a named file that was read in parts', () => {
  /** Each line is about 25 tokens. */
  const linesOf = (format, from, to) =>
    Array.from({ length: to - from + 1 }, (_, index) => format(from + index) + '.'.repeat(95)).join('\n')
  const read = (from, to, args = { offset: from, limit: to - from + 1 }) => ({
    args: { file_path: 'src/queue.js', ...args },
    output: linesOf(line => `${line}: `, from, to),
  })
  const view = (from, to) => ({
    name: 'str_replace_editor',
    args: { command: 'view', path: 'src/queue.js', view_range: [from, to] },
    output: linesOf(line => `${String(line).padStart(6)}  `, from, to),
  })
  const edit = { name: 'edit', args: { file_path: 'src/queue.js' }, output: 'ok' }

  it.each([
    ['both pages', [read(1, 100), read(101, 200)], [0, 1]],
    ['a first page that the tool cut short', [read(1, 100, {}), read(101, 200)], [0, 1]],
    ['the whole and a later look at five lines', [read(1, 200, {}), read(40, 44)], [0, 1]],
    ['the pages of either tool', [view(1, 100), read(101, 150), view(151, 200)], [0, 1, 2]],
    ['nothing that later reads repeat', [read(90, 110), view(1, 100), read(101, 200)], [1, 2]],
    ['only what was read after an edit', [read(1, 200), edit, read(40, 60), read(90, 110)], [2, 3]],
    ['no page, unless all fit', [read(1, 100), read(101, 200)], [], 3000],
    ['the whole in place of a part, if both do not fit', [read(1, 200), read(40, 80)], [0], 5500],
  ])('keeps %s', async (_name, calls, expected, namedReadTokens = 20_000) => {
    const { session, kept, configure } = await exploring()
    await configure({}, { namedReadTokens })
    const outputs = calls.map(({ output }, index) => `<${index}>\n${output}\n</${index}>`)
    calls.forEach((call, index) => session.reply('', { ...call, output: outputs[index] }))
    await kept('Edit `src/queue.js`.')
    const whole = outputs.flatMap((output, index) => (session.text().includes(output) ? index : []))
    expect(whole).toEqual(expected)
  })

  it('hides a recent page with the rest of its file, and says which files stay', async () => {
    const { session, configure, instant, read: readWhole } = await exploring()
    await configure({}, { namedReadTokens: 3000 })
    session.reply('', readWhole('src/队列.js'), read(1, 200))
    session.filler(8)
    session.reply('', read(201, 210))
    session.submitPlan()
    const { files } = await instant({ plan: 'Edit `src/queue.js`, `src/队列.js` and `src/unread.js`.' })
    expect(files).toEqual({ kept: ['src/队列.js'], hidden: ['src/queue.js'] })
    expect(session.text()).not.toMatch(/\d: \.{95}/)
    expect(session.text()).toContain(contentOf('src/队列.js'))
  })

  it.each([
    ['hides the last page', read(101, 200), { kept: [], hidden: ['src/queue.js'] }],
    ['keeps a new read of it', read(1, 200), { kept: ['src/queue.js'], hidden: [] }],
  ])('%s after an earlier compaction took the first', async (_name, later, expected) => {
    const { session, dsh, instant } = await exploring()
    const [first] = session.reply('', read(1, 100)).results
    session.reply('', later)
    session.filler(8)
    session.submitPlan()
    const live = await dsh.open('live')
    live.write([{ type: 'result', seqs: [first], content: [{ type: 'text', text: '[compacted]' }] }])
    expect((await instant({ plan: 'Edit `src/queue.js`.' })).files).toEqual(expected)
    expect(session.text().includes(later.output)).toBe(expected.kept.length > 0)
  })
})

it('never hides a loaded skill, whatever tools are protected', async () => {
  const { session, call, kept, configure } = await exploring()
  await configure(Object.fromEntries(['trim', 'bulky', 'duplicates', 'fold'].map(id => [id, { protectedTools: '' }])))
  session.reply('', call('skill', { name: 'skill', args: { name: 'review' } }))
  session.reply('', call('program', { name: 'run_code', args: { code: 'return tools.skill({ name: "review" })' } }))
  session.reply('', call('listing', { name: 'run_code', args: { code: 'return tools.glob({ pattern: "skills/*" })' } }))
  expect(await kept('# Plan')).toEqual(['skill', 'program'])
})

it('takes all of the history for a plan with no call, but for what is unread', async () => {
  const { session, read, instant, configure } = await exploring()
  await configure({ fold: { keepRecent: 0 } })
  session.reply('', read('src/other.js'))
  const [unread] = session.reply('', { output: 'x'.repeat(3000) }).results
  await instant({ rootCallId: undefined })
  expect(session.text()).not.toContain('<src/other.js>')
  expect(session.surface.nodes).toContain(unread)
})

describe('while Instant pauses', () => {
  async function paused(meanwhile) {
    const host = await exploring()
    const [result] = host.session.reply('', host.read('src/other.js')).results
    host.session.filler(8)
    host.session.submitPlan()
    const live = await host.dsh.open('live')
    let pending = true
    host.register({
      id: 'meanwhile',
      name: { en: 'Meanwhile' },
      recall: () => true,
      plan() {
        if (pending) meanwhile(live, result)
        pending = false
        return []
      },
    })
    return host
  }

  it('a change of the context is not written over', async () => {
    const { instant, session } = await paused((live, seq) =>
      live.write([{ type: 'result', seqs: [seq], content: [{ type: 'text', text: '[compacted: by another]' }] }]),
    )
    await instant()
    expect(session.text()).toContain('[compacted: by another]')
  })

  it('a cancel writes nothing', async () => {
    const cancel = new AbortController()
    const { instant, session } = await paused(() => cancel.abort())
    const length = session.seq
    await expect(instant({}, cancel.signal)).rejects.toThrow('aborted')
    expect(session.seq).toBe(length)
  })
})
