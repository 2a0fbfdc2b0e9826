import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { commitPreview } from '../../../test/web/commit-fixtures.ts'
import { CommitField } from './CommitField.tsx'

const meta = {
  component: CommitField,
  args: { ...commitPreview.all, onChange: fn() },
} satisfies Meta<typeof CommitField>

export default meta
type Story = StoryObj<typeof meta>

export const ForAll: Story = {}
export const OfAPhase: Story = { args: { ...commitPreview.each[0], number: '1' } }
export const WithoutAMessage: Story = { args: { message: '' } }
