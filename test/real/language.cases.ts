import { expect, test } from 'vitest'
import { readCard } from '../../host/contract/cards.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()

test('the commands are described in the language that a page last gave, and still run', async () => {
  const session = await dsh.session()
  const inChinese = async () =>
    (await dsh.api.rpc('/api', 'commands/list', { args: { agentId: session.id } }))
      .filter(({ name }) => name.startsWith('great-plan'))
      .map(({ description }) => /\p{Script=Han}/u.test(description))
  expect(await inChinese()).toEqual([false, false, false])
  for (const language of ['zh', 'zh', 'en']) {
    await dsh.api.get('language', { language })
    expect(await inChinese()).toEqual(Array(3).fill(language === 'zh'))
    expect(readCard((await session.command('/great-plan')).text)).toMatchObject({ failure: { code: 'no-plan' } })
  }
})
