import { screen } from '@testing-library/react'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { DEFAULT_SETTINGS } from '../../host/contract.ts'
import { advise } from '../../web/plan/advice.ts'
import { forecastOf } from '../../web/plan/forecast.ts'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { estimate, forecast, lastRequest } from './advice-fixtures.ts'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'

const thousands = count => count && count * 1000

/** In thousands of tokens, on a window of a million. */
const situation = ([inPlace, cached, instant, summary = 14, fresh = 10], { plan, ...rest } = {}) => ({
  ...forecast,
  tokens: {
    'in-place': thousands(inPlace),
    'instant': thousands(instant),
    'summary': thousands(summary),
    'fresh': thousands(fresh),
  },
  cached: thousands(cached),
  plan: { ...forecast.plan, ...plan },
  ...rest,
})

describe('the rule', () => {
  // The recommendation in docs/reference.md: its rows, each with a case on either side of its bounds.
  test.each([
    [1, 'phases', 'manyFiles', [30, 28, 20], { plan: { phases: 3, files: 20 } }],
    [1, 'phases', 'longPlan', [30, 28, 20], { plan: { phases: 50, tokens: 3000 } }],
    [2, 'fresh', 'images', [30, 0, 20], { obstacle: 'images' }],
    [2, 'fresh', 'thinking', [30, 0, 20], { obstacle: 'thinking' }],
    [3, 'in-place', 'cached', [30, 28, 20], { plan: { phases: 2, files: 40, tokens: 9000 } }],
    [3, 'in-place', 'cached', [30, 28, 20], { plan: { phases: 9, files: 19, tokens: 2999 } }],
    [3, 'in-place', 'cached', [30, 28, 20], { plan: { phases: 51, files: 40 } }],
    [3, 'in-place', 'cached', [200, 198, 40], {}],
    [3, 'in-place', 'light', [50, 0, 20], {}],
    [3, 'in-place', 'cached', [51, 49, 20], { contextWindow: 128_000 }],
    [4, 'instant', 'instant', [201, 199, 40], {}],
    [4, 'instant', 'instant', [51, 0, 34], {}],
    [4, 'instant', 'instant', [52, 50, 20], { contextWindow: 128_000 }],
    [4, 'instant', 'instant', [52, 50, 20], { contextWindow: null }],
    [5, 'summary', 'summary', [51, 0, 35], { plan: { tokens: 299 } }],
    [5, 'summary', 'summary', [600, 598, 201], { plan: { tokens: 299 } }],
    [6, 'fresh', 'fresh', [51, 0, 35], { plan: { tokens: 300 } }],
    [6, 'fresh', 'fresh', [300, 298, null, null], { plan: { tokens: 299 } }],
    [7, 'summary', 'smallest', [300, 298, 280, 14, null], {}],
    [7, 'fresh', 'smallest', [17, 0, 17, 15, 14], { contextWindow: 16_000 }],
    [8, 'in-place', 'noAlternative', [12, 0, 12, 11, 10], { contextWindow: 16_000 }],
  ])('row %i: %s, reason %s, at %j with %j', (_row, way, reason, tokens, rest) => {
    expect(advise(situation(tokens, rest))).toMatchObject({ way, reason })
  })

  const medium = { contextWindow: 100_000, threshold: 32_000 }
  test.each([
    [{ way: 'instant', burden: 'pastThreshold' }, [35, 33, 15], medium],
    [{ way: 'fresh', burden: 'pastThreshold' }, [35, 33, 20], medium],
    [{ way: 'fresh', burden: 'nearThreshold' }, [17, 15, 17], medium],
    [{ way: 'in-place', reason: 'cached' }, [16, 15, 16], medium],
    [{ way: 'in-place', reason: 'cached' }, [35, 33, 15], { ...medium, threshold: null }],
    [{ way: 'fresh', reason: 'smallest', caveat: undefined }, [35, 33, 35, 33, 30], medium],
    [{ way: 'summary', caveat: undefined }, [90, 0, 90, 14, 33], { ...medium, plan: { phases: 3, files: 20 } }],
    [{ way: 'in-place', caveat: 'pastThreshold' }, [35, 33, 35, 36, 36], medium],
    [{ way: 'fresh', burden: 'tooLarge', caveat: undefined }, [101, 0, 90], medium],
    [{ way: 'fresh', burden: 'tooLarge', caveat: 'tooLarge' }, [30, 0, 30, 20, 17], { contextWindow: 16_000 }],
    [{ reason: 'images', caveat: 'tooLarge' }, [30, 0, 30, 20, 17], { contextWindow: 16_000, obstacle: 'images' }],
    [{ burden: 'long', caveat: undefined }, [300, 0, 300, 200, 150], { contextWindow: null }],
  ])('minds the threshold and the window: %j at %j with %j', (expected, tokens, rest) => {
    expect({ caveat: undefined, ...advise(situation(tokens, rest)) }).toMatchObject(expected)
  })

  test('never recommends a way that is unavailable, or is too large when another is not', () => {
    const size = fc.integer({ min: 1, max: 40 })
    const plan = fc.record({ phases: fc.nat(5), files: fc.nat(30), tokens: fc.nat(600) })
    fc.assert(
      fc.property(size, fc.array(fc.option(size), { minLength: 3, maxLength: 3 }), plan, (inPlace, others, shape) => {
        for (const limit of [{ contextWindow: 16_000 }, { threshold: 16_001 }]) {
          const given = situation([inPlace, 0, ...others], { ...limit, plan: shape })
          const { way, caveat } = advise(given)
          const tokens = given.tokens[way === 'phases' ? 'fresh' : way]
          const fits = count => count !== null && count <= 16_000
          expect([tokens !== null, fits(tokens)]).toEqual([true, Object.values(given.tokens).some(fits)])
          expect(caveat === undefined).toBe(fits(tokens))
        }
      }),
      { seed: 1, numRuns: 2000 },
    )
  })
})

describe('the forecast', () => {
  const forecastWith = (last, choice, model) =>
    forecastOf(
      { ...estimate, basis: { ...estimate.basis, lastRequest: { ...lastRequest, ...last } } },
      { model: { ...fixtures.flash, ...model }, choice: { ...fixtures.currentModel, ...choice }, note: ' \r\n' },
      false,
    )

  test.each([
    [undefined, 84_210, {}, {}, {}],
    [undefined, 84_210, {}, { effort: undefined }, { defaultEffort: 'high' }],
    [undefined, 82_035, { inPlanMode: false }, {}, {}],
    [undefined, 81_000, { inPlanMode: false }, {}, { appendsPrompt: false }],
    ['otherModel', 84_210, { inPlanMode: false }, { model: 'other' }, {}],
    ['compacted', 81_000, { compactedSince: true }, {}, {}],
    ['promptRewritten', 81_000, {}, {}, { appendsPrompt: false }],
    ['otherEffort', 84_210, {}, { effort: 'max' }, {}],
    ['expired', 84_210, { ageMs: 2 * 3600_000 + 1 }, {}, {}],
  ])('finds the cache miss %s and %i tokens after %j with %j on %j', (cacheMiss, inPlace, ...given) => {
    const cached = cacheMiss ? 0 : Math.min(82_000, inPlace)
    expect(forecastWith(...given)).toMatchObject({ cacheMiss, cached, tokens: { 'in-place': inPlace } })
  })

  test.each([
    [80, 32_464, 32_464],
    [20, 32_464, 20_000],
    [80, 0, null],
    [null, 32_464, null],
  ])('puts a threshold of %j percent, capped at %i, at %j', (thresholdPercent, latestThreshold, threshold) => {
    const model = { ...fixtures.flash, contextWindow: 100_000, latestThreshold }
    const executor = { model, choice: fixtures.currentModel, note: '' }
    const given = { ...estimate, basis: { ...estimate.basis, thresholdPercent } }
    expect(forecastOf(given, executor, false).threshold).toBe(threshold)
  })

  test('minds calls made without thinking only for a DeepSeek model that thinks', () => {
    const choices = [{}, { provider: 'gateway' }, { effort: 'off' }, { provider: 'acme', model: 'acme-large' }]
    expect(choices.map(choice => forecastWith({ callsWithoutThinking: true }, choice).obstacle)).toEqual([
      'thinking',
      'thinking',
      undefined,
      undefined,
    ])
  })
})

describe('in the dialog', () => {
  async function open(replies, language) {
    const view = renderWithHost(<ExecutionDialog />, { replies, language, dialog: { sessionId: 'source' } })
    await screen.findAllByRole('meter')
    return { ...view, choose: name => view.user.click(screen.getByRole('option', { name: new RegExp(name) })) }
  }
  const bars = attribute => screen.getAllByRole('meter').map(bar => bar.getAttribute(`aria-value${attribute}`))

  test('the bars share a scale, and name the window only when it matters', async () => {
    const { choose } = await open()
    expect(bars('max')).toEqual(['84210', '84210', '84210'])
    expect(bars('text')).toEqual([
      'About 84K tokens, 82K probably cached',
      'Roughly 15K tokens, depending on the summary',
      'About 9.7K tokens, not cached',
    ])
    screen.getByText('Why “In place”: nothing is lost, and 82K of its 84K tokens are probably cached.')
    await choose('Acme Small')
    expect(bars('text')[0]).toBe('About 81K of 32K tokens, not cached')
    screen.getByText('Why “Fresh session”: 81K tokens do not fit the 32K window; a fresh session starts with 9.7K.')
  })

  describe('with a small history', () => {
    const inPlace = { rewritten: 11_000, appended: 11_000, unchanged: 11_000 }
    const basis = { ...estimate.basis, inPlace }
    const small = { ...estimate, inPlace: 11_000, instant: 11_000, summaryGuess: 9300, fresh: 8900, basis }
    async function openSmall(change) {
      const dialog = () => fixtures.dialogData({ phases: { count: 5, done: 0, checked: 0 } })
      const replies = { dialog, estimate: () => ({ ...small, ...change }) }
      const view = renderWithHost(<ExecutionDialog />, { replies, dialog: { sessionId: 'source' } })
      await screen.findByText(/^(Recommended|Try .*)$/)
      return view
    }

    test('no figure shows until it is asked for', async () => {
      const { user } = await openSmall()
      await user.click(screen.getByRole('option', { name: 'DeepSeek-V4-Pro' }))
      expect(screen.getByRole('dialog')).not.toHaveTextContent(/tokens|cache/)
      await user.click(screen.getByRole('button', { name: 'Compare sizes' }))
      expect(bars('now')).toEqual(['11000', '9300', '8900'])
    })

    test('a way that saves over 10,000 tokens brings the figures out', async () => {
      await openSmall({ fresh: 999 })
      expect(bars('now')).toEqual(['11000', '9300', '999'])
    })

    test('so does a start that leaves little room', async () => {
      await openSmall({ basis: { ...basis, thresholdPercent: 2 } })
      expect(bars('now')).toHaveLength(3)
    })

    test('advice other than in place keeps its reason', async () => {
      await openSmall({ plan: { tokens: 2400, phases: 5, files: 30 } })
      expect(screen.getByText(/^Why “Phases”/)).toBeVisible()
      expect(screen.queryByRole('meter')).toBeNull()
    })

    test('Instant is not offered when it would hide nothing', async () => {
      const { user } = await openSmall()
      const compact = screen.getByRole('button', { name: 'Compact and execute' })
      expect(compact).toBeEnabled()
      await user.click(screen.getByRole('radio', { name: 'Instant' }))
      expect(compact).toBeDisabled()
      expect(compact).toHaveAccessibleDescription('There is no old tool traffic worth hiding.')
    })
  })

  test('a start that automatic compaction would cut is not said to keep everything', async () => {
    await open({ estimate: () => ({ ...estimate, basis: { ...estimate.basis, thresholdPercent: 5 } }) })
    screen.getByText(/^Why “Instant”: 84K tokens would set off automatic compaction, which starts at 50K; /)
    screen.getByText('Continues here, but DSH compacts the conversation from 50K tokens on.')
  })

  test('a note and another model are counted', async () => {
    const { user, choose } = await open()
    await choose('V4-Pro')
    await user.click(screen.getByRole('textbox', { name: 'Note for the executor' }))
    await user.paste('x'.repeat(4000))
    expect(bars('now')).toEqual(['85245', '22515', '10685'])
  })

  test('the recommended way of compacting is the one that runs', async () => {
    const { user, choose, requests } = await open()
    await choose('V4-Pro')
    screen.getByText(
      'Why “Instant”: 84K tokens would be sent with no cache; Instant leaves 21K, and the rest can be read back.',
    )
    await user.click(screen.getByRole('button', { name: 'Compact and execute' }))
    expect(requests('execute')).toMatchObject([{ route: 'compact', mode: 'instant' }])
  })

  test.each([
    ['a click', {}, user => user.click(screen.getByRole('radio', { name: 'Summary' }))],
    ['a remembered choice', { remembered: { choices: fixtures.choices, gone: [] } }, () => {}],
  ])('%s wins over the recommendation', async (_name, data, act) => {
    const { user, choose } = await open({ dialog: () => fixtures.dialogData(data) })
    await act(user)
    await choose('V4-Pro')
    expect(screen.getByRole('radio', { name: 'Summary' })).toBeChecked()
    screen.getByText('Try Instant')
  })

  test('a remembered run in place leaves the way of compacting to the recommendation', async () => {
    const remembered = { choices: { model: fixtures.currentModel, preset: null, route: 'in-place' }, gone: [] }
    const { choose } = await open({ dialog: () => fixtures.dialogData({ remembered }) })
    await choose('V4-Pro')
    expect(screen.getByRole('radio', { name: 'Instant' })).toBeChecked()
  })

  test('the setting wins too, once it is changed', async () => {
    const { choose } = await open({
      dialog: () =>
        fixtures.dialogData({
          settings: { ...DEFAULT_SETTINGS, compactionMode: 'instant' },
          initial: { ...fixtures.choices, compactionMode: 'instant' },
        }),
      estimate: () => ({ ...estimate, instant: 80_000, plan: { ...estimate.plan, tokens: 100 } }),
    })
    await choose('V4-Pro')
    expect(screen.getByRole('radio', { name: 'Instant' })).toBeChecked()
    screen.getByText('Try Summary')
  })

  test('turning thinking on after a plan made without it is warned of', async () => {
    const model = { ...fixtures.currentModel, effort: 'off' }
    const lastRequest = { ...estimate.basis.lastRequest, model, callsWithoutThinking: true }
    const { user } = await open({
      dialog: () => fixtures.dialogData({ currentModel: model, initial: { ...fixtures.choices, model } }),
      estimate: () => ({ ...estimate, basis: { ...estimate.basis, lastRequest } }),
    })
    const recommended = () => document.querySelector('[data-route][data-recommended=true]').dataset.route
    expect(recommended()).toBe('in-place')
    await user.selectOptions(screen.getByLabelText('Effort'), 'High')
    expect(screen.getByRole('dialog')).toHaveTextContent('DeepSeek may refuse')
    expect(recommended()).toBe('fresh')
  })

  test('a large plan is offered in phases, in Chinese too', async () => {
    const { user } = await open(
      {
        dialog: () => fixtures.dialogData({ phases: { count: 5, done: 0, checked: 0 } }),
        estimate: () => ({ ...estimate, plan: { tokens: 2400, phases: 5, files: 30 } }),
      },
      'zh',
    )
    screen.getByText('推荐“分阶段执行”：5 个阶段、30 个文件，对一个会话来说太多。')
    await user.click(screen.getByRole('button', { name: '分阶段执行…' }))
    await user.click(await screen.findByRole('button', { name: '首条消息' }))
    await screen.findByRole('region', { name: '首条消息' })
  })
})
