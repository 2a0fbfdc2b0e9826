import type { Meta, StoryObj } from '@storybook/react-vite'
import { commits } from '../../../test/web/commit-fixtures.ts'
import { CommitId } from './CommitId.tsx'

const meta = {
  component: CommitId,
  args: { commit: commits[0]! },
} satisfies Meta<typeof CommitId>

export default meta
type Story = StoryObj<typeof meta>

export const Short: Story = {}
