/** Loading and unloading the plugin, and hosts that lack something. */
import { expect, test } from 'vitest'
import { DSH_VERSION } from '../dsh/release.ts'
import { expectRanOnce } from '../dsh/outcome.ts'
import { addPreset, row } from '../dsh/presets.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh()

test('unloading leaves a pending review to the native card, and after loading again the plugin can answer one', async () => {
  const [{ session }, later] = [await planned(dsh), await planned(dsh)]
  await dsh.switchGreatPlan(false)
  expect(await session.command('/great-plan')).toBeUndefined()
  await session.approve()
  await expectRanOnce(session)

  await dsh.switchGreatPlan(true)
  await expectRanOnce(later.session, (await dsh.api.get('execute', { review: later.review, route: 'fresh' })).sessionId)
})

test('a review that was raised before the plugin loaded is left to its card, until it is dismissed', async () => {
  await dsh.switchGreatPlan(false)
  const { session, review } = await planned(dsh)
  await dsh.switchGreatPlan(true)
  for (const route of ['in-place', 'fresh']) {
    expect((await dsh.api.ask('execute', { review, route })).failure).toEqual({ code: 'review-out-of-reach' })
  }
  await session.dismiss()
  await expectRanOnce(session, (await dsh.api.get('execute', { review, route: 'fresh' })).sessionId)
})

test('Settings names the version, and finds nothing unavailable', async () => {
  expect((await dsh.api.get('settings')).host).toMatchObject({
    dshVersion: DSH_VERSION,
    unavailable: [],
  })
})

test.each([
  ['goals', 'goal'],
  ['tokenMeter', 'estimates'],
  ['permissionPresets', 'permissions'],
])('without %s, Settings lists the feature and a plan still runs fresh', async (service, feature) => {
  const { session, review } = await planned(dsh)
  const options = { preset: await addPreset(dsh, `without-${feature}`, [row('tool-bash')]) }
  await dsh.fault('hide', { service })
  expect((await dsh.api.get('settings')).host.unavailable).toContainEqual({ feature, missing: service })
  await expectRanOnce(session, (await dsh.api.get('execute', { review, route: 'fresh', options })).sessionId)
})

test('when DSH lacks what it needs, the plugin refuses, says what is missing, and leaves the native card working', async () => {
  await dsh.switchGreatPlan(false)
  const { session, review } = await planned(dsh)
  await dsh.fault('hide', { service: 'storageDomain' })
  await dsh.switchGreatPlan(true)
  const missing = 'storageDomain.open'
  const { host } = await dsh.api.get('settings')
  expect(host).toMatchObject({ unavailable: expect.arrayContaining([{ feature: 'fresh', missing }]) })
  expect((await dsh.api.ask('execute', { review, route: 'fresh' })).failure).toEqual({
    code: 'unsupported-host',
    detail: missing,
  })
  await session.approve()
  await expectRanOnce(session)

  await dsh.switchGreatPlan(false)
  await dsh.fault('clear')
  await dsh.switchGreatPlan(true)
})
