import { describe, expect, it, vi } from 'vitest'
import { warnings } from '../../../host/dsh/warnings.ts'
import { hide } from '../../../host/approval/compact.ts'
import { startHost, text } from './host.ts'

describe('settings', () => {
  it('start as stock DSH, survive a restart, and reset', async () => {
    const first = await startHost()
    const initial = await first.ask('settings')
    expect(initial.settings.steps.map(({ id, enabled }) => [id, enabled])).toEqual([
      ['trim', true],
      ['bulky', false],
      ['duplicates', false],
      ['fold', false],
    ])
    await first.configure({ fold: { keepRecent: 2 } })

    const second = await startHost({ records: first.records })
    expect((await second.ask('settings')).settings.steps[0]).toMatchObject({
      id: 'fold',
      enabled: true,
      options: { keepRecent: 2 },
    })
    expect(await second.ask('reset')).toEqual(initial)
  })

  it.each([
    [' 2000 ', 2000],
    ['２０００', 2000],
    ['12,000', 12_000],
  ])('read %j as %d', async (typed, value) => {
    const { ask, configure } = await startHost()
    await configure({ bulky: { minChars: typed } })
    expect((await ask('settings')).settings.steps[0].options.minChars).toBe(value)
  })

  it.each([
    [{ bulky: { minChars: '' } }, {}, { field: 'steps.bulky.minChars', rule: 'number' }],
    [{ bulky: { minChars: '1,5' } }, {}, { field: 'steps.bulky.minChars', rule: 'number' }],
    [{ fold: { keepRecent: 1.5 } }, {}, { field: 'steps.fold.keepRecent', rule: 'integer' }],
    [{ trim: { includeRecallId: 'yes' } }, {}, { field: 'steps.trim.includeRecallId', rule: 'type' }],
    [{}, { minSavingTokens: '-1' }, { field: 'minSavingTokens', rule: 'min', limit: 0 }],
    [
      {},
      { automatic: { thresholdPercent: 101, retainPercent: 90 } },
      { field: 'automatic.thresholdPercent', rule: 'max', limit: 100 },
    ],
    [
      {},
      { automatic: { thresholdPercent: 10 } },
      { field: 'automatic.retainPercent', rule: 'below-threshold', limit: 10 },
    ],
  ])('name the field at fault in %j %j, and store nothing', async (steps, rest, problem) => {
    const { ask, form, records } = await startHost()
    const settings = await form(steps, rest)
    expect(await ask('save', { settings })).toEqual({ valid: false, problems: [problem] })
    expect(await ask('savings', { sessionId: 'live', settings, items: 1 })).toEqual({
      valid: false,
      problems: [problem],
    })
    expect(records.size).toBe(0)
  })

  it('fall back visibly when the record is from a later release, and leave it', async () => {
    const { ask, configure, records } = await startHost({ records: new Map([['settings', { version: 2 }]]) })
    expect(await ask('settings')).toMatchObject({ unreadable: true, settings: { minSavingTokens: 256 } })
    for (const write of [() => configure({}), () => ask('reset')])
      await expect(write()).rejects.toMatchObject({ failure: { code: 'record-unreadable' } })
    expect([...records]).toEqual([['settings', { version: 2 }]])
  })

  it('open as the first release stored them, and keep the budget through its kind of save', async () => {
    const automatic = { enabled: true, thresholdPercent: 50, retainPercent: null, retries: null, summaryModel: null }
    const settings = {
      steps: [{ id: 'fold', enabled: true, options: { keepRecent: 2 } }],
      minSavingTokens: 9,
      automatic,
    }
    const { ask, configure } = await startHost({ records: new Map([['settings', { version: 1, settings }]]) })
    expect(await ask('settings')).toMatchObject({
      unreadable: false,
      settings: { minSavingTokens: 9, automatic, namedReadTokens: 20_000 },
    })
    await configure({}, { namedReadTokens: '5,000' })
    expect((await ask('save', { settings })).value.settings).toMatchObject({
      minSavingTokens: 9,
      namedReadTokens: 5000,
    })
  })

  it('take from each of two tabs only what it changed, even at the same moment', async () => {
    const { ask } = await startHost()
    const { settings: base } = await ask('settings')
    const [a, b, both] = [0, 1, 2].map(() => structuredClone(base))
    for (const tab of [a, both]) {
      Object.assign(tab, { minSavingTokens: 9 }).automatic.thresholdPercent = 50
      tab.steps[1].options.minChars = 500
    }
    for (const tab of [b, both]) {
      tab.automatic.retries = 3
      Object.assign(tab.steps[1], { enabled: true }).options.keepRecent = 1
    }
    for (const tab of [a, both]) tab.steps.reverse()
    await Promise.all([a, b].map(settings => ask('save', { settings, base })))
    expect((await ask('settings')).settings).toEqual(both)

    const clashing = { ...base, automatic: { ...base.automatic, retainPercent: 60 } }
    expect((await ask('save', { settings: clashing, base })).problems).toEqual([
      { field: 'automatic.retainPercent', rule: 'below-threshold', limit: 50 },
    ])
  })

  it('report a failed write', async () => {
    const { table, configure } = await startHost()
    table.put = () => Promise.reject(new Error('disk full'))
    await expect(configure({})).rejects.toMatchObject({ failure: { code: 'storage-failed', detail: 'disk full' } })
  })
})

it('previews 2,000 calls in a few kilobytes, and gives any item whole in pages', async () => {
  const { ask, form, session } = await startHost()
  session.user('Go')
  const long = `a${'😀'.repeat(25_000)}`
  for (let index = 0; index < 2000; index++) session.reply('', { output: index === 1500 ? long : 'x'.repeat(1500) })
  const trial = { sessionId: 'live', settings: await form({ bulky: {} }) }
  const [whole, { value: savings }] = [
    (await ask('savings', { ...trial, items: 2000 })).value,
    await ask('savings', { ...trial, items: 50 }),
  ]
  expect(JSON.stringify(savings).length).toBeLessThan(5000)
  expect(savings).toMatchObject({
    before: whole.before,
    after: whole.after,
    steps: [{ count: 1997, items: { length: 50 } }],
  })

  const { id } = whole.steps[0].items[1500]
  const pages = await Promise.all(
    [1, 2, 3, 4].map(async page => (await ask('change', { ...trial, step: 'bulky', id, page })).value),
  )
  expect(pages.pop()).toBeNull()
  expect(pages.map(page => page.before.isWellFormed() && page.pages)).toEqual([3, 3, 3])
  expect([pages.map(page => page.before).join(''), pages[0].after]).toEqual([
    long,
    expect.stringMatching(`^\\[compacted[^]*${id}`),
  ])
})

describe('the adapter', () => {
  it('leaves default automatic compaction to DSH', async () => {
    const { automatic, engine, pruner } = await startHost()
    expect(await automatic()).toBe(engine.config)
    expect(pruner.stockRuns).toBe(1)
  })

  it('applies saved settings to automatic compaction alone', async () => {
    const { automatic, configure, engine } = await startHost()
    const stock = await automatic()
    const summaryModel = { provider: 'p', model: 'm' }
    await configure({}, { automatic: { thresholdPercent: '60', retainPercent: 10, retries: 3, summaryModel } })
    const chosen = {
      thresholdRatio: 0.6,
      retainRatio: 0.1,
      compactionRetries: 3,
      summarizationProvider: 'p',
      summarizationModel: 'm',
    }
    expect(await automatic()).toEqual({ ...chosen, modelPolicies: [{ model: 'm', ...chosen }] })
    expect(engine.compactRegion()).toBe(stock)
  })

  it('can switch it off, and restores what it wrapped on unloading', async () => {
    const { automatic, agent, configure, engine, pruner, root, unload } = await startHost()
    const keys = () => [Object.keys(engine), Object.keys(pruner)]
    const stock = keys()
    await configure({}, { automatic: { enabled: false } })
    expect(await automatic()).toBeNull()
    expect(await (engine.compactPressure ?? engine.compactIfNeeded).call(engine, agent)).toBeNull()
    await unload()
    expect(keys()).toEqual(stock)
    expect(await automatic()).toBe(engine.config)
    expect(root.get('compactionMethods')).toBeUndefined()
  })

  it('passes through after unloading if another plugin wrapped it in turn', async () => {
    const { automatic, configure, engine, unload } = await startHost()
    await configure({}, { automatic: { enabled: false } })
    await automatic()
    const ours = engine.compactIfNeeded
    const theirs = (engine.compactIfNeeded = function (...args) {
      return ours.apply(this, args)
    })
    await unload()
    expect(engine.compactIfNeeded).toBe(theirs)
    expect(await automatic()).toBe(engine.config)
  })

  it('previews a session that is not awake, and names one that does not exist', async () => {
    const { ask, form, session } = await startHost()
    session.user('Go')
    const { results } = session.reply('', { output: 'x'.repeat(3000) })
    session.reply('Done.')
    const settings = await form({ bulky: { keepRecent: 0 } }, { minSavingTokens: 5000 })
    const { value } = await ask('savings', { sessionId: 'cold', settings, items: 1 })
    expect(value).toMatchObject({ before: session.tokens(), belowMinimum: true })
    expect(value.steps[0].items).toMatchObject([{ id: `r${results[0]}`, tools: ['read'] }])
    const change = { sessionId: 'cold', settings, step: 'bulky', id: `r${results[0]}`, page: 1 }
    expect((await ask('change', change)).value.before).toBe('x'.repeat(3000))
    await expect(ask('savings', { sessionId: 'gone', settings, items: 1 })).rejects.toMatchObject({
      failure: { code: 'session-not-found' },
    })
  })

  it('lists top-level sessions in pages', async () => {
    const { ask } = await startHost()
    const first = await ask('sessions', { offset: 0 })
    expect(first.sessions.slice(0, 2)).toEqual([
      { id: 's0', title: null },
      { id: 's2', title: 'Title s2' },
    ])
    const second = await ask('sessions', { offset: first.next })
    expect([first.sessions.length + second.sessions.length, second.next]).toEqual([39, null])
  })

  it('starts on a host that lacks services, and says which', async () => {
    const { ask, dsh } = await startHost({ without: ['tools'] })
    expect((await ask('settings')).unavailable).toEqual([
      { feature: 'instant', missing: 'tools.register' },
      { feature: 'recall', missing: 'tools.register' },
    ])
    await expect(hide({ dsh }, {})).rejects.toMatchObject({
      failure: { code: 'unsupported-host', detail: 'tools.register' },
    })
    const bare = await startHost({
      without: ['tools', 'agentPresets', 'sessions', 'sessionQuery', 'tokenMeter'],
    })
    expect(new Set((await bare.ask('settings')).unavailable.map(({ feature }) => feature))).toEqual(
      new Set(['instant', 'automatic', 'recall']),
    )
  })
})

describe('where DSH checks pressure', () => {
  it("uses the preset's retention for a model with no room for the saved one, and says so once", async () => {
    const { agent, automatic, configure, engine } = await startHost()
    await configure({}, { automatic: { thresholdPercent: 70, retainPercent: 60 } })
    const expected = { thresholdRatio: 0.7, retainTokens: 500 }
    expect(await automatic()).toMatchObject(expected)
    const said = warnings()
    expect(said).toMatchObject([{ message: expect.stringContaining('p/m') }])
    // A switch of model.
    expect(await engine.compactPressure(agent)).toMatchObject(expected)
    expect(warnings()).toBe(said)
  })

  it('does not repeat a compaction that failed for another reason', async () => {
    const { automatic, configure, engine } = await startHost()
    await configure({}, { automatic: { retainPercent: 10 } })
    engine.compactRegion = vi.fn().mockRejectedValue(new Error('no summary'))
    await expect(automatic()).rejects.toThrow('no summary')
    expect(engine.compactRegion).toHaveBeenCalledOnce()
  })

  it('leaves alone the result that a fork gave to a call that never started', async () => {
    const { instant, register, session } = await startHost()
    register({
      id: 'short',
      name: { en: 'Short' },
      summary: { en: 'Shortens every result.' },
      recall: () => true,
      plan: ({ nodes }) =>
        nodes.filter(node => node.type === 'tool').map(({ seq }) => ({ type: 'result', seq, content: text('Short.') })),
    })
    session.user('Go')
    const { results } = session.reply('', { output: 'x'.repeat(3000) })
    const forked = session.forkBeforeCall('Not started. '.repeat(30))
    session.user('Go on')
    session.submitPlan()
    await instant()
    expect(session.loads).toBe(true)
    expect(session.surface.nodes).toContain(forked)
    expect(session.surface.nodes).not.toContain(results[0])
  })
})
