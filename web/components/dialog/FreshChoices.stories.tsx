import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { FreshChoices } from './FreshChoices.tsx'

const { presets, permissions } = fixtures.dialogData()
const value = { preset: 'standard', permission: 'workspace-write', includeInstructions: true }

const meta = {
  component: FreshChoices,
  args: { presets, permissions, preview: fixtures.preview(), value, onChange: fn() },
} satisfies Meta<typeof FreshChoices>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const BeforeThePreview: Story = { args: { preview: undefined } }
export const Minimal: Story = {
  args: { value: { ...value, preset: 'minimal' }, preview: fixtures.preview({ options: { preset: 'minimal' } }) },
}
export const WiderPermission: Story = { args: { value: { ...value, permission: 'danger-full-access' } } }
export const RememberedWithoutPermission: Story = { args: { permissionUnknown: true } }
export const CustomPermission: Story = {
  args: {
    value: { ...value, permission: 'custom' },
    permissions: [{ id: 'custom', sandbox: 'read-only', approval: 'never' }],
  },
}
export const QueuedMessages: Story = {
  args: {
    value: { ...value, includeInstructions: false },
    preview: fixtures.preview({}, { instructions: { count: 3, chars: 210, queued: 1 } }),
  },
}
