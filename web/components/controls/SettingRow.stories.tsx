import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { Switch } from './Switch.tsx'
import { SettingRow } from './SettingRow.tsx'

const meta = {
  component: SettingRow,
  args: {
    label: 'Keep the plan',
    description: 'Puts it back after compaction.',
    children: control => <Switch {...control} checked onChange={fn()} />,
  },
} satisfies Meta<typeof SettingRow>

export default meta
type Story = StoryObj<typeof meta>

export const AtDefault: Story = {}
export const Changed: Story = { args: { onReset: fn() } }
