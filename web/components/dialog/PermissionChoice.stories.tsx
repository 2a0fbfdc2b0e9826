import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { PermissionChoice } from './PermissionChoice.tsx'

const meta = {
  component: PermissionChoice,
  args: { permissions: fixtures.dialogData().permissions, value: 'workspace-write', onChange: fn() },
} satisfies Meta<typeof PermissionChoice>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const Wider: Story = { args: { value: 'danger-full-access' } }
export const RememberedWithout: Story = { args: { permissionUnknown: true } }
export const Custom: Story = {
  args: { value: 'custom', permissions: [{ id: 'custom', sandbox: 'read-only', approval: 'never' }] },
}
