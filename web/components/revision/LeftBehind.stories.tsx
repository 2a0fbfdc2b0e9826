import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { comment, revision } from '../../../test/web/revision-fixtures.ts'
import { LeftBehind } from './LeftBehind.tsx'

const meta = {
  component: LeftBehind,
  args: { what: 'edit', text: revision.text, onSend: fn(), onDiscard: fn() },
} satisfies Meta<typeof LeftBehind>

export default meta
type Story = StoryObj<typeof meta>

export const Edit: Story = {}
export const Comments: Story = { args: { what: 'comments', text: comment.text } }
export const Typing: Story = { args: { what: 'typing', onSend: undefined } }
export const Note: Story = { args: { what: 'note', text: 'Skip step 3.\n不要改动 vendor 目录。' } }
export const RunsElsewhere: Story = { args: { onSend: undefined } }
export const LongEdit: Story = { args: { text: revision.text.repeat(20) } }
