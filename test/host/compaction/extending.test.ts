import { describe, expect, it } from 'vitest'
import { startHost, text } from './host.ts'

const OUTPUT = 'x'.repeat(3000)
const method = (plan, rest = {}) => ({ id: 'mine', name: { en: 'Mine' }, recall: () => true, plan, ...rest })
const results = view => view.nodes.filter(node => node.type === 'tool')
const hideAll = view => results(view).map(({ seq }) => ({ type: 'result', seq, content: text('gone') }))

async function hostWith(given) {
  const host = await startHost()
  const user = host.session.user('Go')
  const group = host.session.reply('Reading.', { args: { file_path: 'a' }, output: OUTPUT })
  host.session.reply('Read.')
  return { ...host, user, group, dispose: host.register(given) }
}

describe('a method from another plugin', () => {
  it('gets the documented view and its options by key', async () => {
    let seen
    const options = [
      { key: 'size', type: 'number', label: { en: 'Size' }, default: 5 },
      { key: 'on', type: 'toggle', label: { en: 'On' }, default: true },
    ]
    const host = await hostWith(method((...args) => ((seen = args), []), { options }))
    await host.configure({ mine: { size: '7' } })
    await host.automatic()
    const seq = host.group.results[0]
    expect(seen[1]).toEqual({ size: 7, on: true })
    expect(seen[0].nodes[3]).toMatchObject({
      seq,
      rootSeq: seq,
      type: 'tool',
      text: OUTPUT,
      chars: 3000,
      toolName: 'read',
      args: { file_path: 'a' },
      isError: false,
      pending: false,
      turn: 1,
    })
  })

  it('gets a notice with the id if it wrote none, and cannot reach answers or pending calls', async () => {
    const host = await hostWith(method(hideAll))
    host.session.reply('', { name: 'ask_user_question', output: 'a'.repeat(3000) })
    host.session.reply('', { output: 'p'.repeat(3000) }, {})
    await host.configure({ mine: {} })
    await host.automatic()
    expect(
      host.session
        .context()
        .filter(message => message.callId)
        .map(message => message.text),
    ).toEqual([
      `[compacted: shortened. restore_context id: r${host.group.results[0]}]\ngone`,
      'a'.repeat(3000),
      'p'.repeat(3000),
    ])
  })

  it('cannot reach output that the model has not read yet', async () => {
    const host = await hostWith(method(hideAll))
    const [unread] = host.session.reply('', { output: OUTPUT }).results
    await host.configure({ mine: {} })
    await host.automatic()
    expect(host.session.surface.nodes).toContain(unread)
    expect(host.session.surface.nodes).not.toContain(host.group.results[0])
  })

  it('without recall shortens a result once, and has no part in Instant', async () => {
    const halve = view =>
      results(view).map(node => ({ type: 'result', seq: node.seq, content: text(node.text.slice(node.chars / 2)) }))
    const host = await hostWith(method(halve, { recall: () => false }))
    await host.configure({ mine: {} })
    host.session.submitPlan()
    const { before, after } = await host.instant()
    expect(after).toBe(before)
    await host.automatic()
    await host.automatic()
    expect(host.session.context()[3].text).toHaveLength(1500)
  })

  const content = text('[compacted]')
  it.each([
    [
      'throws',
      () => {
        throw new Error('boom')
      },
      'boom',
    ],
    [
      'is async',
      async () => {
        throw new Error('late')
      },
      'not a promise',
    ],
    ['returns no list', () => undefined, 'invalid candidate'],
    [
      'changes the view',
      view => {
        view.nodes[3].args.file_path = 'b'
      },
      'read only',
    ],
    ['names no node', () => [{ type: 'result', seq: 99, content }], 'no node has seq 99'],
    ['rewrites a call', view => [{ type: 'result', seq: view.nodes[2].seq, content }], 'not a tool result'],
    ['gives no text', view => [{ type: 'result', seq: view.nodes[3].seq, content: text(' ') }], 'no text'],
    [
      'invents a block',
      view => [{ type: 'result', seq: view.nodes[3].seq, content: [{ type: 'tool-call' }] }],
      'not text',
    ],
    ['overlaps itself', view => [...hideAll(view), ...hideAll(view)], 'two candidates'],
    [
      'folds the user',
      ({ nodes }) => [{ type: 'fold', startSeq: nodes[1].seq, endSeq: nodes[3].seq, content }],
      'user message',
    ],
    [
      'folds half a pair',
      ({ nodes }) => [{ type: 'fold', startSeq: nodes[2].seq, endSeq: nodes[2].seq, content }],
      'separates',
    ],
    [
      'folds backwards',
      ({ nodes }) => [{ type: 'fold', startSeq: nodes[3].seq, endSeq: nodes[2].seq, content }],
      'ends before',
    ],
  ])('is reported and skipped if it %s, and the next step runs', async (_, plan, reason) => {
    const host = await hostWith(method(plan))
    await host.configure({ mine: {}, bulky: { keepRecent: 0 } })
    await host.automatic()
    expect(host.session.context()[3].text).toContain('characters of output hidden')
    expect(host.warnings).toEqual([expect.stringContaining(reason)])
    expect((await host.ask('settings')).methods.at(-1).problem).toContain(reason)
  })

  it('is refused if malformed or already there', async () => {
    const { register } = await startHost()
    expect(() => register(method(hideAll, { name: 'Mine' }))).toThrow('(name)')
    expect(() => register(method(undefined))).toThrow('(plan)')
    expect(() => register(method(hideAll, { id: 'fold' }))).toThrow('already registered')
  })

  it('keeps its place and options while its plugin is away', async () => {
    const mine = method(hideAll, { options: [{ key: 'size', type: 'number', label: { en: 'Size' }, default: 5 }] })
    const host = await hostWith(mine)
    await host.configure({ mine: { size: 9 } })
    host.dispose()
    await host.configure({ fold: {} })
    expect((await host.ask('settings')).settings.steps.map(step => step.id)).not.toContain('mine')
    host.register(mine)
    expect((await host.ask('settings')).settings.steps[0]).toEqual({ id: 'mine', enabled: true, options: { size: 9 } })
  })
})
