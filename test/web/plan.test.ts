import { expect, test } from 'vitest'
import { markdownFileName } from '../../web/plan/download.ts'

test.each([
  ['Retry failed uploads', 'Retry-failed-uploads-plan.md'],
  ['../重试: 上传/.env', '重试-上传-env-plan.md'],
  ['🙂', 'plan.md'],
])('the title %j downloads as %j', (title, name) => {
  expect(markdownFileName(title, 'plan')).toBe(name)
})
