import { expect, test } from '../dsh/fixtures.ts'
import { submitPlan } from '../dsh/script.ts'

const draft = (store: string) => `# 缓存方案\n\n第一步：把会话数据写入${store}，然后重启服务。\n\n第二步：检查日志。\n`

test('a resubmitted Chinese plan shows just the words that changed', async ({ app, model, session }) => {
  await session.plan({ plan: draft('内存') })
  await app.openDialog(session)
  await app.dialog.getByRole('button', { name: '缓存方案' }).click()
  await expect(app.button('whatChanged')).toHaveCount(0)
  await app.page.keyboard.press('Escape')

  model.queue({ sessionId: session.id }, submitPlan(draft('磁盘')))
  await session.answer([], '不要用内存。')
  await expect(app.card).toContainText('磁盘')
  await app.button('options', app.card).click()
  await app.button('whatChanged').click()
  expect((await app.dialog.locator('del').allTextContents()).join('')).toBe('内存')
  expect((await app.dialog.locator('ins').allTextContents()).join('')).toBe('磁盘')
})
