import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { FreshChoices } from './FreshChoices.tsx'

const { presets } = fixtures.dialogData()
const value = { preset: 'standard', permission: 'workspace-write', includeInstructions: true }

const meta = {
  component: FreshChoices,
  args: { presets, preview: fixtures.preview(), value, onChange: fn() },
} satisfies Meta<typeof FreshChoices>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const BeforeThePreview: Story = { args: { preview: undefined } }
export const Minimal: Story = {
  args: { value: { ...value, preset: 'minimal' }, preview: fixtures.preview({ options: { preset: 'minimal' } }) },
}
export const QueuedMessages: Story = {
  args: {
    value: { ...value, includeInstructions: false },
    preview: fixtures.preview({}, { instructions: { count: 3, chars: 210, queued: 1 } }),
  },
}
