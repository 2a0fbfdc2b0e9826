import type { Meta, StoryObj } from '@storybook/react-vite'
import { changes } from '../../../test/web/revision-fixtures.ts'
import { PlanChanges } from './PlanChanges.tsx'

const meta = {
  component: PlanChanges,
  args: { changes, same: 'Nothing has changed.' },
} satisfies Meta<typeof PlanChanges>

export default meta
type Story = StoryObj<typeof meta>

export const Changed: Story = {}
export const Unchanged: Story = { args: { changes: [] } }
export const Moved: Story = {
  args: {
    changes: [
      { kind: 'moved-here', spans: [{ text: '1. Deploy.' }] },
      { kind: 'moved-away', spans: [{ text: '4. Deploy.' }] },
    ],
  },
}
const spans = [
  { text: '3. Backfill the ' },
  { text: 'sessions', change: 'removed' },
  { text: 'users', change: 'added' },
  { text: '.' },
] as const

export const MovedAndEdited: Story = { args: { changes: [{ kind: 'moved-here', spans: [...spans] }] } }
export const LikeAChangedStep: Story = {
  args: { changes: [{ kind: 'added', spans: [{ text: '3. Backfill the users.' }], compared: [...spans] }] },
}
export const OneWordInALongLine: Story = {
  args: {
    changes: [
      {
        kind: 'changed',
        spans: [
          { text: '回填会话，'.repeat(200) },
          { text: '不', change: 'removed' },
          { text: '删除旧键。'.repeat(200) },
        ],
      },
    ],
  },
}
