import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { advise } from '../../web/plan/advice.ts'
import { markdownFileName } from '../../web/plan/download.ts'

describe('advice', () => {
  const situation = (inPlace, compact, fresh, rest) =>
    ({ tokens: { 'in-place': inPlace, compact, fresh }, contextWindow: 200_000, modelChanged: false, imagesInTheWay: false, ...rest })

  test.each([
    ['in-place', 'roomy', situation(60_000, 20_000, 9000)],
    ['in-place', 'roomy', situation(20_000, 12_000, 9000, { modelChanged: true })],
    ['compact', 'coldCache', situation(60_000, 20_000, 9000, { modelChanged: true })],
    ['compact', 'crowded', situation(150_000, 20_000, 9000)],
    ['compact', 'crowded', situation(60_000, 20_000, 9000, { contextWindow: null })],
    ['fresh', 'stillCrowded', situation(150_000, 100_000, 9000)],
    ['fresh', 'stillCrowded', situation(150_000, null, 9000)],
    ['fresh', 'images', situation(20_000, 12_000, 9000, { imagesInTheWay: true })],
    ['in-place', 'noAlternative', situation(150_000, 149_000, null)],
  ])('recommends %s because %s', (route, reason, given) => {
    expect(advise(given)).toEqual({ route, reason })
  })

  test('never recommends a route that does not fit when another does', () => {
    const tokens = fc.integer({ min: 1000, max: 40_000 })
    fc.assert(fc.property(tokens, fc.option(tokens), fc.option(tokens), fc.boolean(), (inPlace, compact, fresh, modelChanged) => {
      const given = situation(inPlace, compact, fresh, { contextWindow: 16_000, modelChanged })
      const fits = count => count !== null && count <= 16_000
      fc.pre([inPlace, compact, fresh].some(fits))
      expect(given.tokens[advise(given).route]).toSatisfy(fits)
    }), { seed: 1, numRuns: 2000 })
  })
})

test.each([
  ['Retry failed uploads', 'Retry-failed-uploads-plan.md'],
  ['../重试: 上传/.env', '重试-上传-env-plan.md'],
  ['🙂', 'plan.md'],
])('the title %j downloads as %j', (title, name) => {
  expect(markdownFileName(title, 'plan')).toBe(name)
})
