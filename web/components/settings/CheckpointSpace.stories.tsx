import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { CheckpointSpace } from './CheckpointSpace.tsx'

const meta = {
  component: CheckpointSpace,
  args: { bytes: 48_300_000, clearing: false, onClear: fn() },
} satisfies Meta<typeof CheckpointSpace>

export default meta
type Story = StoryObj<typeof meta>

export const Used: Story = {}
export const Empty: Story = { args: { bytes: 0 } }
export const Asking: Story = { play: ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('button')) }
