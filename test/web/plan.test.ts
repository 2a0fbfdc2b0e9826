import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { advise } from '../../web/plan/advice.ts'
import { changesBetween } from '../../web/plan/changes.ts'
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

describe('changes between drafts', () => {
  const marked = (passages, kind) => passages.filter(passage => passage.kind === kind)
    .flatMap(({ spans }) => spans.filter(span => span.changed).map(span => span.text))

  test('marks words, in Chinese too', () => {
    const passages = changesBetween('先修改配置文件，然后运行测试。\nRetry three times.', '先删除配置文件，然后运行测试。\nRetry five times.')
    expect(marked(passages, 'removed')).toEqual(['修改', 'three'])
    expect(marked(passages, 'added')).toEqual(['删除', 'five'])
  })

  test('ignores line endings', () => {
    expect(changesBetween('a\r\nb\r\n', 'a\nb')).toEqual([])
  })

  test('accounts for every line of both drafts', () => {
    const draft = fc.array(fc.constantFrom('a', 'b c', '步骤', '🙂 x', '- item'), { minLength: 1, maxLength: 30, size: 'max' })
    fc.assert(fc.property(draft, draft, (before, after) => {
      fc.pre(before.join() !== after.join())
      const passages = changesBetween(before.join('\n'), after.join('\n'))
      for (const [lines, other] of [[before, 'added'], [after, 'removed']]) {
        const shown = passages.filter(({ kind }) => kind !== other).flatMap(passage =>
          passage.spans?.map(({ text }) => text).join('').split('\n') ?? Array(passage.lines).fill(expect.any(String)))
        expect(lines).toEqual(shown)
      }
    }), { seed: 1 })
  })

  test('shows a plan that was rewritten throughout as replaced, without losing any of it', () => {
    const draft = word => Array.from({ length: 3000 }, (_, line) => `${word} ${line}`).join('\n')
    const passages = changesBetween(draft('old'), draft('new'))
    expect([marked(passages, 'removed'), marked(passages, 'added')]).toEqual([[draft('old')], [draft('new')]])
  })
})

test.each([
  ['Retry failed uploads', 'Retry-failed-uploads-plan.md'],
  ['../重试: 上传/.env', '重试-上传-env-plan.md'],
  ['🙂', 'plan.md'],
])('the title %j downloads as %j', (title, name) => {
  expect(markdownFileName(title, 'plan')).toBe(name)
})
