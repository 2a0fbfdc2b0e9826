import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as edits from '../../test/web/edit-fixtures.ts'
import { PlanQuestions } from './PlanQuestions.tsx'

const meta = {
  component: PlanQuestions,
  args: { sessionId: 'source', run: edits.held, onEdit: fn(), onAnswered: fn() },
  parameters: { replies: edits.replies },
} satisfies Meta<typeof PlanQuestions>

export default meta
type Story = StoryObj<typeof meta>

export const FileChanged: Story = {}
