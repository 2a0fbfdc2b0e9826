import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { Select } from './Select.tsx'

const meta = {
  component: Select,
  args: {
    'aria-label': 'Effort',
    'value': 'high',
    'options': [
      { value: 'high', label: 'High' },
      { value: 'max', label: 'Max' },
    ],
    'onChange': fn(),
  },
} satisfies Meta<typeof Select>

export default meta
type Story = StoryObj<typeof meta>

export const Enabled: Story = {}
export const Disabled: Story = { args: { disabled: true } }
