import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { commitPreview } from '../../../test/web/commit-fixtures.ts'
import { CommitChoices } from './CommitChoices.tsx'

const meta = {
  component: CommitChoices,
  args: {
    preview: commitPreview,
    choices: { isOne: false, onNewBranch: true, branchName: 'retry-failed-uploads' },
    onChange: fn(),
  },
} satisfies Meta<typeof CommitChoices>

export default meta
type Story = StoryObj<typeof meta>

export const NewBranch: Story = {}
export const NameRefused: Story = { args: { isNameRefused: true } }
export const OneCommitOnADetachedHead: Story = {
  args: {
    preview: { branch: null, each: commitPreview.each.slice(1) },
    choices: { isOne: true, onNewBranch: false, branchName: 'retry' },
  },
}
