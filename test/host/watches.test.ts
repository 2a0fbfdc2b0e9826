import { expect, test } from 'vitest'
import { Watches } from '../../host/runs/engine/watches.ts'

test('the news names the sessions that changed last, and says how far back it reaches', async () => {
  const watches = new Watches()
  for (let session = 1; session <= 200; session++) watches.changed(`s${session}`)
  watches.changed('s1')
  const { at, since, changes } = await watches.news()
  expect([at, since, Object.keys(changes).length]).toEqual([201, 151, 50])
  expect(changes).toMatchObject({ s152: 152, s200: 200, s1: 201 })
})
