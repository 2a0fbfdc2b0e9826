import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { SaveForm } from './SaveForm.tsx'

const meta = {
  component: SaveForm,
  args: { initialPath: 'docs/plans/2026-01-05-retry-failed-uploads.md', busy: false, onChange: fn(), onSave: fn() },
} satisfies Meta<typeof SaveForm>

export default meta
type Story = StoryObj<typeof meta>

export const Ready: Story = {}
export const Saved: Story = { args: { saved: meta.args.initialPath } }
export const Exists: Story = { args: { problem: { code: 'file-exists', detail: meta.args.initialPath } } }
export const ReadOnly: Story = { args: { problem: { code: 'file-denied', detail: meta.args.initialPath } } }
