import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { HostSummary } from './HostSummary.tsx'

const { host } = fixtures.settingsPage()

const meta = {
  component: HostSummary,
  args: { host },
} satisfies Meta<typeof HostSummary>

export default meta
type Story = StoryObj<typeof meta>

export const Complete: Story = {}
export const Newer: Story = { args: { host: { ...host, dshVersion: '0.2.2' } } }
export const Unknown: Story = {
  args: {
    host: {
      ...host,
      dshVersion: null,
      unavailable: [{ feature: 'fresh', missing: 'sessionController' }],
    },
  },
}
export const Warned: Story = {
  args: { host: { ...host, warnings: [{ at: 0, message: 'Could not save a receipt: ENOSPC' }] } },
}
export const BesideTheManager: Story = { args: { host: { ...host, leftToManager: true } } }
