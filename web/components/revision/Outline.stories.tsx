import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { comment, sections } from '../../../test/web/revision-fixtures.ts'
import { Outline } from './Outline.tsx'

const meta = {
  component: Outline,
  args: { sections, comments: [comment], onJump: fn(), onComment: fn() },
} satisfies Meta<typeof Outline>

export default meta
type Story = StoryObj<typeof meta>

export const Commented: Story = {}
export const Commenting: Story = {
  play: ({ canvas, userEvent }) => userEvent.click(canvas.getAllByRole('button', { expanded: false })[1]!),
}
export const SectionGone: Story = { args: { sections: sections.slice(0, 1) } }
export const TooLong: Story = { args: { comments: [{ ...comment, text: 'Why? '.repeat(801) }] } }
