import { testPlugin } from '../dsh/dsh.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectRanOnce } from '../dsh/outcome.ts'

test.use({ dshOptions: { plugins: [testPlugin('other-card')] } })

test('when another plugin replaces the card, the entry is in the session header', async ({ app, session }) => {
  await session.plan()
  await app.open(session)
  await expect(app.page.getByText('A card from another plugin')).toBeVisible()
  await app.button('options', app.header).click()
  await app.button('execute').click()
  await expectRanOnce(session)
})
