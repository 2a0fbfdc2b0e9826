import type { Meta, StoryObj } from '@storybook/react-vite'
import * as runs from '../../test/web/run-fixtures.ts'
import { RunEntry } from './RunEntry.tsx'

const meta = {
  component: RunEntry,
  args: { sessionId: 'phase-1', status: { ...runs.run(runs.waiting), own: 0, cursor: runs.cursor } },
  parameters: { replies: runs.replies([runs.run(runs.waiting)]) },
} satisfies Meta<typeof RunEntry>

export default meta
type Story = StoryObj<typeof meta>

export const PhaseFinished: Story = {}
export const InABranch: Story = {
  args: { sessionId: 'branch', status: { ...meta.args.status, own: null, branch: true } },
}
