import type { Meta, StoryObj } from '@storybook/react-vite'
import { FreshOnly } from './FreshOnly.tsx'

const meta = {
  component: FreshOnly,
  args: { chosen: 'read-only', own: 'workspace-write', isDivided: false },
} satisfies Meta<typeof FreshOnly>

export default meta
type Story = StoryObj<typeof meta>

export const Permission: Story = {}
export const PermissionAndPhases: Story = { args: { isDivided: true } }
