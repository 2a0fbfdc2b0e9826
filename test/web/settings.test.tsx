import { screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { SettingsPage } from '../../web/slots/SettingsPage.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { refuse } from './stage.ts'

const brainstorming = () => screen.findByRole('switch', { name: 'Inject brainstorming prompt' })

test('a changed row offers a reset, which hands the focus back to it', async () => {
  const { user, requests } = renderWithHost(<SettingsPage />)
  await user.click(await brainstorming())
  await user.click(screen.getByRole('button', { name: 'Reset to default' }))
  await waitFor(() => expect(requests('settings.update')).toEqual([{ brainstorming: false }, { brainstorming: true }]))
  expect(await brainstorming()).toBeChecked()
  expect(await brainstorming()).toHaveFocus()
  expect(screen.queryByRole('button', { name: 'Reset to default' })).toBeNull()
})

test('a change that was not saved is undone and explained', async () => {
  const { user } = renderWithHost(<SettingsPage />, {
    replies: { 'settings.update': refuse({ code: 'storage-failed' }) },
  })
  await user.click(await brainstorming())
  expect(await screen.findByRole('alert')).toHaveTextContent('could not save')
  expect(await brainstorming()).toBeChecked()
})

test('remembered choices can be cleared', async () => {
  const settings = () =>
    fixtures.settingsPage({
      remembered: [
        { directory: '/srv/app', choices: fixtures.choices, names: { model: 'DeepSeek-V4-Flash', preset: null } },
      ],
    })
  const { user, requests } = renderWithHost(<SettingsPage />, { replies: { settings } })
  await screen.findByText('DeepSeek-V4-Flash · High · Standard mode · Summary')
  await user.click(await screen.findByRole('button', { name: 'Clear the choices for /srv/app' }))
  await screen.findByText(/^None yet/)
  expect(requests('settings.forget')).toEqual([{ directory: '/srv/app' }])
})

test('the copied report names the host, what it lacks and what went wrong', async () => {
  const host = {
    ...fixtures.settingsPage().host,
    unavailable: [{ feature: 'goal', missing: 'goals' }],
    warnings: [{ at: 0, message: 'disk full' }],
  }
  const { user } = renderWithHost(<SettingsPage />, {
    language: 'zh',
    replies: { settings: () => fixtures.settingsPage({ host }) },
  })
  await user.click(await screen.findByRole('button', { name: '复制以便反馈问题' }))
  expect(await navigator.clipboard.readText()).toMatch(
    /DSH: 0\.2\.1-rc\.2[^]*- goal: missing goals\nWarnings:\n- 1970\S+ disk full$/,
  )
  expect(screen.getByText(/^后台出现过/)).toBeVisible()
})
