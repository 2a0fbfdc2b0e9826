import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { SettingRows } from './SettingRows.tsx'

const { settings } = fixtures.settingsPage()

const meta = {
  component: SettingRows,
  args: { settings, onChange: fn() },
} satisfies Meta<typeof SettingRows>

export default meta
type Story = StoryObj<typeof meta>

export const Defaults: Story = {}
export const Changed: Story = {
  args: { settings: { ...settings, brainstorming: false, oneClick: true, compactionMode: 'instant' } },
}
