import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { plan, title } from '../../../test/web/fixtures.ts'
import { changes, comment } from '../../../test/web/revision-fixtures.ts'
import { PlanView } from './PlanView.tsx'

const meta = {
  component: PlanView,
  args: { title, text: plan, onEdit: fn(), onSave: fn() },
} satisfies Meta<typeof PlanView>

export default meta
type Story = StoryObj<typeof meta>

export const Collapsed: Story = {}
export const LongTitle: Story = { args: { title: title.repeat(12), edits: changes } }
export const Expanded: Story = {
  play: ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('button', { name: new RegExp(title) })),
}
export const Edited: Story = { args: { edits: changes } }
export const SecondDraft: Story = { args: { draft: { since: 'draft', changes, answered: [] } } }
export const AfterComments: Story = {
  args: {
    draft: {
      since: 'revision',
      changes,
      answered: [
        { ...comment, changes },
        { ...comment, heading: 'Check', changes: [] },
      ],
    },
  },
}
