import { describe, expect, it, vi } from 'vitest'
import { hide } from '../../../host/execution/compact.ts'
import { LINES, startHost, text } from './host.ts'

describe('settings', () => {
  it('start as stock DSH, survive a restart, and reset', async () => {
    const first = await startHost()
    const initial = await first.ask('settings')
    expect(initial.settings.steps.map(({ id, enabled }) => [id, enabled]))
      .toEqual([['trim', true], ['bulky', false], ['duplicates', false], ['fold', false]])
    await first.configure({ fold: { keepRecent: 2 } })

    const second = await startHost('rc8', { records: first.records })
    expect((await second.ask('settings')).settings.steps[0]).toMatchObject({ id: 'fold', enabled: true, options: { keepRecent: 2 } })
    expect(await second.ask('reset')).toEqual(initial)
  })

  it.each([[' 2000 ', 2000], ['２０００', 2000], ['12,000', 12_000]])('read %j as %d', async (typed, value) => {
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
    [{}, { automatic: { thresholdPercent: 101, retainPercent: 90 } }, { field: 'automatic.thresholdPercent', rule: 'max', limit: 100 }],
    [{}, { automatic: { thresholdPercent: 10 } }, { field: 'automatic.retainPercent', rule: 'below-threshold', limit: 10 }],
  ])('name the field at fault in %j %j, and store nothing', async (steps, rest, problem) => {
    const { ask, form, records } = await startHost()
    const settings = await form(steps, rest)
    expect(await ask('save', { settings })).toEqual({ valid: false, problems: [problem] })
    expect(await ask('preview', { sessionId: 'live', settings })).toEqual({ valid: false, problems: [problem] })
    expect(records.size).toBe(0)
  })

  it('fall back visibly when the record is from a later release', async () => {
    const { ask } = await startHost('rc8', { records: new Map([['settings', { version: 2 }]]) })
    expect(await ask('settings')).toMatchObject({ unreadable: true, settings: { minSavingTokens: 256 } })
  })

  it('report a failed write', async () => {
    const { table, configure } = await startHost()
    table.put = () => Promise.reject(new Error('disk full'))
    await expect(configure({})).rejects.toMatchObject({ failure: { code: 'storage-failed', detail: 'disk full' } })
  })
})

describe.each(LINES)('the adapter for %s', line => {
  it('leaves default automatic compaction to DSH', async () => {
    const { automatic, engine, pruner } = await startHost(line)
    expect(await automatic()).toBe(engine.config)
    expect(pruner.stockRuns).toBe(1)
  })

  it('applies saved settings to automatic compaction alone', async () => {
    const { automatic, configure, engine } = await startHost(line)
    const stock = await automatic()
    const summaryModel = { provider: 'p', model: 'm' }
    await configure({}, { automatic: { thresholdPercent: '60', retainPercent: 10, retries: 3, summaryModel } })
    const chosen = { thresholdRatio: 0.6, retainRatio: 0.1, compactionRetries: 3, summarizationProvider: 'p', summarizationModel: 'm' }
    expect(await automatic()).toEqual({ ...chosen, modelPolicies: [{ model: 'm', ...chosen }] })
    expect(engine.compactRegion()).toBe(stock)
  })

  it('can switch it off, and restores what it wrapped on unloading', async () => {
    const { automatic, agent, configure, engine, pruner, root, unload } = await startHost(line)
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
    const { automatic, configure, engine, unload } = await startHost(line)
    await configure({}, { automatic: { enabled: false } })
    await automatic()
    const ours = engine.compactIfNeeded
    const theirs = engine.compactIfNeeded = function (...args) { return ours.apply(this, args) }
    await unload()
    expect(engine.compactIfNeeded).toBe(theirs)
    expect(await automatic()).toBe(engine.config)
  })

  it('previews a session that is not awake, and names one that does not exist', async () => {
    const { ask, form, session } = await startHost(line)
    session.user('Go')
    const { results } = session.reply('', { output: 'x'.repeat(3000) })
    session.reply('Done.')
    const settings = await form({ bulky: { keepRecent: 0 } }, { minSavingTokens: 5000 })
    const { value } = await ask('preview', { sessionId: 'cold', settings })
    expect(value).toMatchObject({ before: session.tokens(), belowMinimum: true })
    expect(value.steps[0].items).toMatchObject([{ id: `r${results[0]}`, tools: ['read'], before: 'x'.repeat(3000) }])
    await expect(ask('preview', { sessionId: 'gone', settings })).rejects.toMatchObject({ failure: { code: 'session-not-found' } })
  })

  it('lists top-level sessions in pages', async () => {
    const { ask } = await startHost(line)
    const first = await ask('sessions', { offset: 0 })
    expect(first.sessions.slice(0, 2)).toEqual([{ id: 's0', title: null }, { id: 's2', title: 'Title s2' }])
    const second = await ask('sessions', { offset: first.next })
    expect([first.sessions.length + second.sessions.length, second.next]).toEqual([39, null])
  })

  it('starts on a host that lacks services, and says which', async () => {
    const { ask, dsh } = await startHost(line, { without: ['tools'] })
    expect((await ask('settings')).unavailable).toEqual([{ feature: 'instant', missing: 'tools.register' }, { feature: 'recall', missing: 'tools.register' }])
    await expect(hide({ dsh }, {})).rejects.toMatchObject({ failure: { code: 'unsupported-host', detail: 'tools.register' } })
    const bare = await startHost(line, { without: ['tools', 'agents', 'agentPresets', 'sessions', 'sessionQuery', 'tokenMeter'] })
    expect(new Set((await bare.ask('settings')).unavailable.map(({ feature }) => feature))).toEqual(new Set(['instant', 'automatic', 'recall']))
  })
})

describe('on 0.2.x', () => {
  it('uses the preset\'s retention for a model with no room for the saved one, and says so once', async () => {
    const { agent, automatic, configure, engine, root } = await startHost('v02')
    const warn = vi.spyOn(root.logger, 'warn')
    await configure({}, { automatic: { thresholdPercent: 70, retainPercent: 60 } })
    const expected = { thresholdRatio: 0.7, retainTokens: 500 }
    expect(await automatic()).toMatchObject(expected)
    // A switch of model.
    expect(await engine.compactPressure(agent)).toMatchObject(expected)
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('p/m'))
  })

  it('does not repeat a compaction that failed for another reason', async () => {
    const { automatic, configure, engine } = await startHost('v02')
    await configure({}, { automatic: { retainPercent: 10 } })
    engine.compactRegion = vi.fn().mockRejectedValue(new Error('no summary'))
    await expect(automatic()).rejects.toThrow('no summary')
    expect(engine.compactRegion).toHaveBeenCalledOnce()
  })

  it('leaves alone the result that a fork gave to a call that never started', async () => {
    const { instant, register, session } = await startHost('v02')
    register({
      id: 'short',
      name: { en: 'Short' },
      summary: { en: 'Shortens every result.' },
      recall: () => true,
      plan: ({ nodes }) => nodes.filter(node => node.type === 'tool').map(({ seq }) => ({ type: 'result', seq, content: text('Short.') })),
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
